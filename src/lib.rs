//! Exact limits for LLM agents and MCP servers.
//!
//! Check the [`Quotas`], and then ask them [`may_launch`](Quotas::may_launch),
//! [`report`](Quotas::report) or [`history`](Quotas::history) about some [`Records`]. The core is
//! pure: it reads no clock, file or store. A refusal is a value, and bad input is an [`Error`].
//!
//! ```
//! use daily_quota::{Instant, Quotas, RawRecord, Scope, Subject, Written};
//! use serde_json::json;
//!
//! let leaf = json!({ "limit": 100, "since": "2026-01-01T00:00:00Z", "reset": "05:00", "timeZone": "UTC" });
//! let records: Vec<RawRecord> = serde_json::from_str(r#"[{ "at": "2026-06-01T09:00:00Z",
//!     "account": "lab", "input": 100, "output": 60, "cacheWrite": 0, "cacheRead": 0 }]"#)?;
//! let now = Instant::check(&"2026-06-01T12:00:00Z".into(), "now")?;
//!
//! let quotas = Quotas::check(&[Written::new(Scope::Account, "lab", &leaf)], None)?;
//! let spent = quotas.may_launch(&Subject::on_account("lab"), &records, now)?;
//! assert_eq!(spent.map(|entry| entry.count), Some(160));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod ceiling;
#[cfg(all(feature = "component", target_arch = "wasm32"))]
mod component;
mod input;
#[cfg(feature = "js")]
pub mod js;
pub mod log;
mod quota;
pub mod read;
mod time;
mod usage;

pub use input::error::{Code, Error};
pub use input::given::Given;
pub use input::json::Json;
pub use input::limits;
pub use quota::answer::{Day, Entry, State};
pub use quota::count::Count;
pub use quota::edit::{Edit, Names, Operation, Write};
pub use quota::key::KeyId;
pub use quota::leaf::Quota;
pub use quota::owner::Subject;
pub use quota::question::{Question, Records, Terms, check_days};
pub use quota::quotas::Quotas;
pub use quota::spelling::Normalize;
pub use quota::unit::Unit;
pub use quota::written::{Scope, Written};
pub use time::instant::Instant;
pub use time::window::{Period, Schedule, Window};
pub use time::zone::{TZDB_VERSION, Zone, zone_names};
pub use usage::ledger::{Batch, Ledger, Uncovered};
pub use usage::raw_record::RawRecord;

impl Quotas {
    /// The first spent quota that applies to a launch, or `None` to allow it.
    pub fn may_launch<R: Records>(
        &self,
        subject: &Subject,
        records: R,
        terms: impl Into<Terms>,
    ) -> Result<Option<Entry<'_>>, R::Error> {
        let entries = self.report(Some(subject), records, terms)?;
        Ok(entries.into_iter().find(|entry| entry.state == State::Spent))
    }

    /// Where each quota stands. With a subject, only those that apply to it.
    pub fn report<R: Records>(
        &self,
        subject: Option<&Subject>,
        records: R,
        terms: impl Into<Terms>,
    ) -> Result<Vec<Entry<'_>>, R::Error> {
        let question = Question::current(self, subject, terms.into())?;
        Ok(question.entries(&records.count(&question)?)?)
    }

    /// Each quota's last `days` days, oldest first, whatever its `since`.
    pub fn history<R: Records>(
        &self,
        days: usize,
        records: R,
        terms: impl Into<Terms>,
    ) -> Result<Vec<Vec<Day>>, R::Error> {
        let question = Question::history(self, days, terms.into())?;
        Ok(question.days(&records.count(&question)?))
    }
}
