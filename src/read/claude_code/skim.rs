//! Finding the records in a line's bytes, and telling cheaply which lines need no parsing.

use memchr::memmem::{self, Finder};

use super::line::Line;
use crate::read::picker::Picker;
use crate::read::quoted::is_escaped_at;

/// A record says what kind it is within this many bytes.
const HEAD: usize = 512;
/// The end of the name of every figure, such as `input_tokens` or `preTokens`.
const FIGURE: &str = "kens\"";
const ASSISTANT: &str = "\"assistant\"";
const USAGE: &str = "\"usage\"";

/// Inside a JSON string a quote is escaped, so no text that a person or a tool wrote has these words.
#[derive(Debug)]
pub(super) struct Words {
    figure: Finder<'static>,
    kinds: [Finder<'static>; 3],
}

impl Default for Words {
    fn default() -> Self {
        let kinds = [ASSISTANT, USAGE, "\"cost-state\""].map(Finder::new);
        Self { figure: Finder::new(FIGURE), kinds }
    }
}

impl Words {
    /// Whether a line has to be parsed. Most of a transcript's bytes are in those that do not.
    pub fn matter_in(&self, text: &[u8]) -> bool {
        let is_whole = text.starts_with(b"{") && text.ends_with(b"}");
        !is_whole || self.stand_in(text, HEAD)
    }

    /// Whether bytes that are no record could be part of one with usage.
    pub fn may_be_lost_in(&self, damage: &[u8]) -> bool {
        // A record may be cut off before it comes to any of the words.
        self.stand_in(damage, usize::MAX) || damage.starts_with(b"{") && !is_other_kind(damage)
    }

    fn stand_in(&self, text: &[u8], head: usize) -> bool {
        let head = text.get(..head).unwrap_or(text);
        self.kinds.iter().any(|kind| kind.find(head).is_some()) || self.figure.find(text).is_some()
    }
}

fn is_other_kind(cut: &[u8]) -> bool {
    let leading_type = cut.strip_prefix(b"{\"type\":\"").filter(|rest| rest.contains(&b'"'));
    leading_type.is_some_and(|rest| !rest.starts_with(b"progress"))
        || has(cut, "\"type\":\"user\"")
        || has(cut, "\"attachment\":{")
}

/// Whether a record with no `message.usage` is a billed response all the same, in some new format.
/// Claude Code often adds kinds of line, and some name tokens, so a figure alone is not enough.
pub(super) fn seems_billed(line: &Line<'_>, text: &[u8]) -> bool {
    let has_request = !line.request_id.is_absent();
    if line.is("assistant") {
        return has_request || has(text, FIGURE);
    }
    (line.usage.object().is_some() || has_request && has(text, USAGE)) && has(text, FIGURE)
}

/// Whether bytes that are no record are so for their shape, and not because they were cut.
pub(super) fn is_whole_response(damage: &[u8]) -> bool {
    let mut picker = Picker::new(damage);
    has(damage, ASSISTANT)
        && has(damage, FIGURE)
        && picker.skip().is_some()
        && picker.rest().is_empty()
}

/// Whether a line is from the middle of a response that is spread over several. A cut takes a
/// record's end and not its start, so it leaves no line that starts with a member's name.
pub(super) fn is_within_response(line: &[u8]) -> bool {
    let mut picker = Picker::new(line.strip_prefix(b",").unwrap_or(line));
    picker.name().is_some() && (has(line, FIGURE) || has(line, ASSISTANT))
}

/// Results of tools stand between the lines of one response, so they are no new prompt.
pub(super) fn may_be_prompt(text: &[u8]) -> bool {
    !has(text, "\"tool_result\"") && has(text, "\"user\"")
}

fn has(text: &[u8], word: &str) -> bool {
    memmem::find(text, word.as_bytes()).is_some()
}

/// A stretch of a line.
pub(super) enum Piece<'a> {
    Record(Box<Line<'a>>, &'a [u8]),
    Damage(&'a [u8]),
}

/// A line is one record, unless a crash left a cut record or a run of NULs before the next one.
pub(super) fn pieces(text: &[u8]) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let rest = take_leading(text, &mut pieces);
    for stretch in rest.split(|&byte| byte == 0).filter(|stretch| !stretch.is_empty()) {
        let mut damage = take_leading(stretch, &mut pieces);
        let place = pieces.len();
        while let Some((before, last)) = split_last_object(damage)
            && let Some((line, [])) = split_record(last)
            && line.is_record()
        {
            pieces.push(Piece::Record(line, last));
            damage = before.trim_ascii_end();
        }
        if !damage.is_empty() {
            pieces.push(Piece::Damage(damage));
        }
        if let Some(trailing) = pieces.get_mut(place..) {
            trailing.reverse();
        }
    }
    pieces
}

/// Takes whole records from the start, and gives what is left.
fn take_leading<'a>(mut text: &'a [u8], pieces: &mut Vec<Piece<'a>>) -> &'a [u8] {
    loop {
        text = text.trim_ascii();
        let Some((line, rest)) = split_record(text) else { return text };
        pieces.push(Piece::Record(line, text.split_at(text.len() - rest.len()).0));
        text = rest;
    }
}

fn split_record(text: &[u8]) -> Option<(Box<Line<'_>>, &[u8])> {
    let mut picker = text.starts_with(b"{").then(|| Picker::new(text))?;
    Some((picker.object()?, picker.rest()))
}

/// Matches braces from the end, since a cut may leave a string open on the way from the start.
fn split_last_object(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (mut depth, mut is_in_string) = (0_usize, false);
    for (index, byte) in text.iter().enumerate().rev() {
        match byte {
            b'"' => is_in_string ^= !is_escaped_at(text, index),
            b'}' if !is_in_string => depth += 1,
            b'{' if !is_in_string => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 {
            return text.split_at_checked(index);
        }
    }
    None
}
