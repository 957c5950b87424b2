//! How large an input may be. Anything larger is refused with `too-large`.

use crate::input::error::{Code, Error};
use crate::input::text::Grouped;

/// Records in one array or one ledger. Below 2^24, the capacity of a JavaScript `Set` in V8.
pub const RECORDS: usize = 16_000_000;
/// Quotas in one document.
pub const QUOTAS: usize = 100_000;
/// Lineages in one call, and also key ids over all of them.
pub const LINEAGE_KEYS: usize = 1_000_000;
/// UTF-16 code units in an account, a turn, a launch or any other name.
pub const NAME_LENGTH: usize = 1_024;
/// Days in one history.
pub const HISTORY_DAYS: usize = 3_660;
/// Days times quotas in one history.
pub const HISTORY_CELLS: usize = 1_000_000;
/// Distinct accounts and keys in one ledger.
pub const LEDGER_OWNERS: usize = 1_000_000;
/// Bytes of account, launch and turn names in one ledger.
pub const LEDGER_TEXT: usize = 256 << 20;
/// Open holds in one mirror of a log.
pub const OPEN_HOLDS: usize = 1_000_000;
/// Ceilings in one policy.
pub const CEILINGS: usize = 1_000;
/// Bytes in one policy, as JSON.
pub const POLICY_TEXT: usize = 1 << 20;
/// Bytes in one line of a transcript, or in one record of a file.
pub const LINE_LENGTH: usize = 128 << 20;

/// Refuses too long an array of records.
pub fn check_records(length: usize) -> Result<(), Error> {
    check("records", length, RECORDS, "records")
}

/// Refuses a document with too many quotas.
pub fn check_quotas(length: usize) -> Result<(), Error> {
    check("launch.limits.tokens", length, QUOTAS, "quotas")
}

/// Refuses too many lineages, or too many key ids in them.
pub fn check_lineages(length: usize) -> Result<(), Error> {
    check("lineages", length, LINEAGE_KEYS, "lineages or key ids")
}

pub(crate) fn check_ledger(records: usize, owners: usize, text: usize) -> Result<(), Error> {
    check("ledger", records, RECORDS, "records")?;
    check("ledger", owners, LEDGER_OWNERS, "accounts and keys")?;
    check("ledger", text, LEDGER_TEXT, "bytes of names")
}

pub(crate) fn check_line(file: &str, line: usize, length: usize) -> Result<(), Error> {
    if length <= LINE_LENGTH {
        return Ok(());
    }
    Err(exceeded(&format!("{file}:{line}"), LINE_LENGTH, "bytes in a line"))
}

pub(crate) fn check(path: &str, size: usize, limit: usize, unit: &str) -> Result<(), Error> {
    if size <= limit { Ok(()) } else { Err(exceeded(path, limit, unit)) }
}

#[cold]
#[inline(never)]
fn exceeded(path: &str, limit: usize, unit: &str) -> Error {
    let limit = Grouped(limit as u128);
    Error::new(Code::TooLarge, path, format!("is past the limit of {limit} {unit}"))
}

pub(crate) fn name_is_too_long(name: &str) -> bool {
    name.len() > NAME_LENGTH && name.encode_utf16().nth(NAME_LENGTH).is_some()
}

pub(crate) fn long_name(path: &str) -> Error {
    exceeded(path, NAME_LENGTH, "characters")
}
