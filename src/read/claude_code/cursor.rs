//! What a scan must know of a file's earlier lines.

use serde::{Deserialize, Serialize};

use super::findings::{CostState, Findings};
use super::line::Line;
use super::stored::{Stored, key};
use super::usage::name;
use crate::input::json::Json;

/// Where the scan of a file stands, so that it can go on when the file has grown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// The bytes in the whole lines that were read.
    pub offset: u64,
    pub(super) lines: usize,
    pub(super) unreadable: Vec<Unreadable>,
    /// The last whole usage line, if it could not be read.
    pub(super) newest_lost: Option<usize>,
    /// The last timestamp, and the last prompt.
    pub(super) at: Option<i64>,
    pub(super) prompt: Option<u64>,
    pub(super) session: u64,
    /// The model of the last response, if there was one.
    pub(super) model: Option<Box<str>>,
    pub(super) states: u64,
    pub(super) is_interrupted: bool,
    /// These wait for the next timestamp. Each is an index in `unreadable`, with the last before it.
    pub(super) undated: Vec<(usize, Option<i64>)>,
    pub(super) waiting: Vec<CostState>,
    /// The time of the last line that had no name at all, and how many had that time before it.
    pub(super) nameless: (i64, u64),
}

/// A line that may hold usage and cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unreadable {
    /// Its number in the file.
    pub line: usize,
    /// Epoch milliseconds. With no timestamp on it or after it, it is as new as the file.
    pub at: Option<i64>,
}

impl Stored for Cursor {}

impl Cursor {
    pub(super) fn awaits_time(&self) -> bool {
        !self.waiting.is_empty() || !self.undated.is_empty()
    }

    pub(super) fn pass_time(&mut self, at: i64, findings: &mut Findings) {
        self.at = Some(at);
        findings.states.extend(self.waiting.drain(..).map(|s| CostState { until: Some(at), ..s }));
        for (index, before) in self.undated.drain(..) {
            if let Some(unreadable) = self.unreadable.get_mut(index) {
                unreadable.at = before.or(Some(at));
            }
        }
    }

    /// The prompt that a record is, if it is one.
    pub(super) fn prompt_of(line: &Line<'_>, text: &[u8]) -> Option<u64> {
        (line.is("user") && line.is_meta != Json::Bool(true))
            .then(|| name(&line.uuid).map_or_else(|| super::checksum(text), |uuid| key(0, uuid)))
    }

    pub(super) fn lose(&mut self, at: Option<i64>, is_whole_usage: bool) {
        if self.unreadable.last().is_some_and(|last| last.line == self.lines) {
            return;
        }
        if at.is_none() {
            self.undated.push((self.unreadable.len(), self.at));
        }
        if is_whole_usage {
            self.newest_lost = Some(self.lines);
        }
        self.unreadable.push(Unreadable { line: self.lines, at });
    }
}
