//! One transcript, read a piece at a time.

use std::mem;

use memchr::memchr;

use super::cursor::{Cursor, Unreadable};
use super::findings::Findings;
use super::skim::{self, Piece, Words};
use super::stored::key;
use crate::input::error::Error;
use crate::input::json::{self, BOM};
use crate::input::limits;

/// Reads one file, or what was appended to it.
#[derive(Debug)]
pub struct Scanner {
    name: String,
    cursor: Cursor,
    findings: Findings,
    /// The start of a line whose end has not come yet.
    pending: Vec<u8>,
    words: Words,
}

/// What a [`Scanner`] came to.
#[derive(Debug, PartialEq, Eq)]
pub struct Scan {
    /// What the bytes that it was fed say.
    pub findings: Findings,
    /// The whole file's lines that may hold usage and cannot be read.
    pub unreadable: Vec<Unreadable>,
    /// The number of the file's last whole usage line, if that is one of them.
    pub newest_lost: Option<usize>,
    /// Before a last line that is not ended, since that may still grow.
    pub cursor: Cursor,
}

/// Lines that were passed over. Their last timestamp and prompt are looked for only on demand.
#[derive(Default)]
struct Skipped<'a> {
    lines: Vec<&'a [u8]>,
    /// So many came before the cursor's timestamp.
    outdated: usize,
}

impl Scanner {
    /// Starts at a file's first byte. `name` is what errors call it.
    pub fn new(name: String) -> Self {
        let cursor = Cursor { session: key(0, &name), ..Cursor::default() };
        Self::resume(name, cursor)
    }

    /// Goes on from the cursor's `offset`.
    pub fn resume(name: String, cursor: Cursor) -> Self {
        let (findings, pending, words) = Default::default();
        Self { name, cursor, findings, pending, words }
    }

    /// Takes the file's next bytes.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let mut rest = bytes;
        let mut first = Vec::new();
        if !self.pending.is_empty()
            && let Some((end, after)) = split_line(rest)
        {
            first = mem::take(&mut self.pending);
            first.extend_from_slice(end);
            rest = after;
        }
        let mut skipped = Skipped::default();
        if !first.is_empty() {
            self.read(&first, &mut skipped)?;
        }
        while let Some((line, after)) = split_line(rest) {
            self.read(line, &mut skipped)?;
            rest = after;
        }
        self.catch_up(&mut skipped);
        limits::check_line(&self.name, self.cursor.lines + 1, self.pending.len() + rest.len())?;
        self.pending.extend_from_slice(rest);
        Ok(())
    }

    /// Ends the file.
    pub fn finish(mut self) -> Result<Scan, Error> {
        let cursor = self.cursor.clone();
        let last = mem::take(&mut self.pending);
        self.read(&last, &mut Skipped::default())?;
        let Cursor { unreadable, newest_lost, waiting, .. } = self.cursor;
        self.findings.states.extend(waiting);
        Ok(Scan { findings: self.findings, unreadable, newest_lost, cursor })
    }

    fn read<'a>(&mut self, line: &'a [u8], skipped: &mut Skipped<'a>) -> Result<(), Error> {
        self.cursor.lines += 1;
        self.cursor.offset += line.len() as u64;
        limits::check_line(&self.name, self.cursor.lines, line.len())?;
        // A crash leaves NULs too, but not in every other byte.
        if self.cursor.lines == 1
            && matches!(line, [_, 0, 1..=0xff, 0, ..] | [0, _, 0, ..] | [0xfe | 0xff, ..])
        {
            json::refuse_utf16(&self.name, line)?;
        }
        let text = line.strip_prefix(BOM).unwrap_or(line).trim_ascii();
        if line.ends_with(b"\n") && !self.words.matter_in(text) {
            skipped.lines.push(text);
            if self.cursor.awaits_time() {
                self.catch_up(skipped);
            }
            return Ok(());
        }
        for piece in skim::pieces(text) {
            self.take(piece, text, skipped);
        }
        limits::check_records(self.findings.len() + self.cursor.unreadable.len())
    }

    fn take(&mut self, piece: Piece<'_>, whole: &[u8], skipped: &mut Skipped<'_>) {
        match piece {
            // Nearly every line that is parsed is such a one, and needs nothing from those before it.
            Piece::Record(line, text) if line.is_plain_response() => {
                skipped.outdated = skipped.lines.len();
                self.cursor.take(&line, text, &mut self.findings);
            }
            Piece::Record(line, text) => {
                self.catch_up(skipped);
                let prompt = Cursor::prompt_of(&line, text).filter(|_| skim::may_be_prompt(text));
                self.cursor.prompt = prompt.or(self.cursor.prompt);
                self.cursor.take(&line, text, &mut self.findings);
            }
            Piece::Damage(text) if self.words.may_be_lost_in(text) => {
                self.catch_up(skipped);
                let is_uncut = skim::is_whole_response(text)
                    || text == whole && skim::is_within_response(text);
                self.cursor.lose(None, is_uncut);
            }
            Piece::Damage(_) => {}
        }
    }

    fn catch_up(&mut self, skipped: &mut Skipped<'_>) {
        let records = |text| {
            skim::pieces(text).into_iter().rev().filter_map(|piece| match piece {
                Piece::Record(line, text) => Some((line, text)),
                Piece::Damage(_) => None,
            })
        };
        let newer = skipped.lines.iter().copied().skip(skipped.outdated);
        if let Some(at) = newer.rev().flat_map(records).find_map(|(line, _)| line.at()) {
            self.cursor.pass_time(at, &mut self.findings);
        }
        let prompts = skipped.lines.drain(..).rev().filter(|text| skim::may_be_prompt(text));
        let prompt =
            prompts.flat_map(records).find_map(|(line, text)| Cursor::prompt_of(&line, text));
        self.cursor.prompt = prompt.or(self.cursor.prompt);
        skipped.outdated = 0;
    }
}

fn split_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    bytes.split_at_checked(memchr(b'\n', bytes)? + 1)
}
