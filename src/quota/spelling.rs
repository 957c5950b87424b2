//! Accounts whose names a person would take for the same.
//!
//! Names are compared exactly, so `Lab` beside a quota on `lab` would count for nobody. A strict
//! question fails there, unless the other spelling has a quota of its own.

use rustc_hash::FxHashMap;

use crate::input::error::{Code, Error};
use crate::input::text::Excerpt;
use crate::quota::leaf::Quota;
use crate::quota::owner::Owner;
use crate::time::instant::Instant;

/// Gives text in Unicode's form NFKC, in lower case. The host has the tables, which are large.
pub type Normalize = fn(&str) -> String;

/// Names, by what is left of them without letter case, spaces and invisible characters.
#[derive(Debug)]
pub(crate) struct Spellings {
    normalize: Normalize,
    names: FxHashMap<String, Vec<String>>,
}

impl Spellings {
    pub fn new<'a>(normalize: Normalize, names: impl Iterator<Item = &'a String>) -> Self {
        let mut spellings = Self { normalize, names: FxHashMap::default() };
        names.for_each(|name| spellings.add(name));
        spellings
    }

    pub fn add(&mut self, name: &str) {
        self.names.entry(self.fold(name)).or_default().push(name.to_owned());
    }

    /// The names that are spelled like this one, or as it is.
    pub fn like(&self, name: &str) -> &[String] {
        self.names.get(&self.fold(name)).map_or(&[], Vec::as_slice)
    }

    fn fold(&self, name: &str) -> String {
        let mut folded =
            if name.is_ascii() { name.to_ascii_lowercase() } else { (self.normalize)(name) };
        folded.retain(|c| {
            !(c.is_whitespace()
                || c.is_control()
                || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'))
        });
        folded
    }
}

/// A ledger has no positions, so the record is named by its time.
#[cold]
pub(crate) fn misspelt_record(at: Instant, other: &str, quota: &Quota) -> Error {
    misspelt(Code::BadRecord, &format!("the record at {at}"), other, quota)
}

/// The error for finding `other` at `path`, beside a quota on an account that is spelled like it.
#[cold]
pub(crate) fn misspelt(code: Code, path: &str, other: &str, quota: &Quota) -> Error {
    let own = if let Owner::Account(name) = &quota.owner { name.as_str() } else { "" };
    let mend = if code == Code::BadRecord {
        ", and reset the quota if they cannot be changed"
    } else {
        ""
    };
    let problem = format!(
        "names the account {}, which {} would not count: it is on {}{}. Use one spelling{mend}",
        Excerpt(other),
        quota.path(),
        Excerpt(own),
        if own.is_ascii() && other.is_ascii() { "" } else { ", in other Unicode characters" },
    );
    Error::new(code, path, problem)
}
