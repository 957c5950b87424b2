//! Exact daily ceilings for LLM agents and MCP servers.
//!
//! The core is pure: it reads no clock, file or store. A refusal is a value, and bad input is an
//! [`Error`].
//!
//! ```
//! use daily_quota::{Given, Instant, Leaf, Question, Quotas, Record, Scope, Tally, Usage, Written};
//!
//! let leaf = Leaf {
//!     limit: Given::Number(100.0),
//!     since: "2026-01-01T00:00:00Z".into(),
//!     reset: "05:00".into(),
//!     time_zone: "America/Chicago".into(),
//! };
//! let written = Written { scope: Scope::Account, id: "research".into(), leaf: Ok(leaf) };
//! let quotas = Quotas::check(&[written], None)?;
//! let now = Instant::check(&"2026-06-01T12:00:00Z".into(), "now")?;
//!
//! let question = Question::today(&quotas, None, now, None)?;
//! let mut tally = Tally::new(&quotas, &question);
//! let account = quotas.account_owner("research");
//! let record = Record { at: now, account, key: None, usage: Usage::<()>::Tokens(160) };
//! tally.add(record, |_, _| true);
//!
//! let refusal = question.refusal(&quotas, &tally.into_counts());
//! assert_eq!(refusal.map(|refusal| refusal.entry.count.tokens), Some(160));
//! # Ok::<(), daily_quota::Error>(())
//! ```

pub mod ceiling;
#[cfg(all(feature = "component", target_arch = "wasm32"))]
mod component;
mod input;
#[cfg(feature = "js")]
pub mod js;
mod quota;
pub mod read;
mod time;
mod usage;

pub use input::error::{Code, Error};
pub use input::given::Given;
pub use input::json::Json;
pub use input::limits;
pub use quota::answer::{DayCount, Entry, Refusal};
pub use quota::edit::{Edit, Plan, Write};
pub use quota::key::KeyId;
pub use quota::leaf::{Leaf, Quota, Scope, Written};
pub use quota::question::{Count, Question, Subject};
pub use quota::quotas::{OwnerId, Quotas};
pub use time::instant::Instant;
pub use time::window::{Period, Schedule, Window};
pub use time::zone::{TZDB_VERSION, Zone, zone_names};
pub use usage::columns;
pub use usage::key_owners::KeyOwners;
pub use usage::ledger::{Batch, Ledger};
pub use usage::raw_record::RawRecord;
pub use usage::record::{Field, Record, Usage};
pub use usage::tally::Tally;
