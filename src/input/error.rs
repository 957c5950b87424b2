//! Bad input: a code, the place, and what is wrong there.

use std::fmt;

use crate::input::given::Given;
use crate::input::text::Step;

/// Which kind of input was bad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// The list of quotas as a whole.
    BadSettings,
    /// A quota's id, limit, reset or zone.
    BadLeaf,
    /// An instant, wherever it stands.
    BadTime,
    /// The account or key that a question is about.
    BadSubject,
    /// The records as a whole, such as a ledger that no longer holds enough of them.
    BadRecords,
    /// One record.
    BadRecord,
    /// The key lineages.
    BadLineages,
    /// The length of a history.
    BadDays,
    /// A file that is not JSON in UTF-8.
    BadFile,
    /// A policy of ceilings.
    BadPolicy,
    /// A write that tries to set `since` or `grant` itself.
    SinceRefused,
    /// A write that removes or resets a quota which is not there.
    NoSuchQuota,
    /// A budget in dollars over a record that has no cost.
    NoCost,
    /// A move that would overwrite a quota, or lift a limit.
    MoveRefused,
    /// A line of a shared log that cannot be read.
    BadStore,
    /// A shared log that has lost usage which a quota counts.
    StoreLost,
    /// An input past one of the limits.
    TooLarge,
}

impl Code {
    /// The code as hosts see it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::BadSettings => "bad-settings",
            Self::BadLeaf => "bad-leaf",
            Self::BadTime => "bad-time",
            Self::BadSubject => "bad-subject",
            Self::BadRecords => "bad-records",
            Self::BadRecord => "bad-record",
            Self::BadLineages => "bad-lineages",
            Self::BadDays => "bad-days",
            Self::BadFile => "bad-file",
            Self::BadPolicy => "bad-policy",
            Self::SinceRefused => "since-refused",
            Self::NoSuchQuota => "no-such-quota",
            Self::NoCost => "no-cost",
            Self::MoveRefused => "move-refused",
            Self::BadStore => "bad-store",
            Self::StoreLost => "store-lost",
            Self::TooLarge => "too-large",
        }
    }
}

/// Input that cannot be answered. Hosts turn it into a refusal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Which kind of input was bad.
    pub code: Code,
    /// Where, such as `records[41].at`.
    pub path: String,
    /// What is wrong, worded to follow the path.
    pub problem: String,
}

impl Error {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(code: Code, path: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { code, path: path.into(), problem: problem.into() }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn unexpected(code: Code, path: &str, found: &Given, expected: &str) -> Self {
        Self::new(code, path, format!("is {found}, expected {expected}"))
    }

    /// For a `field` of the object at `path`, which may have only the `known` ones.
    pub(crate) fn unknown_field(code: Code, path: &str, field: &str, known: &[&str]) -> Self {
        let problem = format!("is not a field, expected one of {}", known.join(", "));
        Self::new(code, format!("{path}{}", Step(field)), problem)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} {}", self.code.as_str(), self.path, self.problem)
    }
}

impl std::error::Error for Error {}
