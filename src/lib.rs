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

mod answer;
pub mod ceiling;
pub mod columns;
#[cfg(all(feature = "component", target_arch = "wasm32"))]
mod component;
mod day;
mod error;
mod given;
mod instant;
#[cfg(feature = "js")]
pub mod js;
mod json;
mod key;
mod key_owners;
mod ledger;
pub mod limits;
mod lineage;
mod message;
mod question;
mod quota;
mod quotas;
mod raw_record;
mod record;
mod record_file;
mod since;
mod tally;
mod text;
mod timestamp;
mod transcript;
mod zone;

pub use answer::{DayCount, Entry, Refusal};
pub use day::{Day, Schedule};
pub use error::{Code, Error};
pub use given::Given;
pub use instant::Instant;
pub use json::Json;
pub use key::KeyId;
pub use key_owners::KeyOwners;
pub use ledger::{Batch, Ledger};
pub use question::{Count, Question, Subject};
pub use quota::{Leaf, Quota, Scope, Written};
pub use quotas::{OwnerId, Quotas};
pub use raw_record::RawRecord;
pub use record::{Field, Record, Usage};
pub use record_file::RecordFile;
pub use since::{Edit, Plan, Write};
pub use tally::Tally;
pub use transcript::{Response, Transcripts};
pub use zone::{TZDB_VERSION, Zone, zone_names};
