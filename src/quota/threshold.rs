//! When a count is near enough to its limit to warn of.

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::quota::written::Written;

/// The percentage that a count must be past, where a limit names none of its own.
pub(crate) const DEFAULT_THRESHOLD: u8 = 80;

/// The largest count that is not past `percent` of `limit`: 400 for 80% of 500.
pub(crate) fn quiet_up_to(limit: u128, percent: u8) -> u128 {
    limit * u128::from(percent) / 100
}

/// A budget's `warnAt`.
pub(crate) fn check(written: &Written) -> Result<Vec<u8>, Error> {
    let Given::List(items) = written.leaf.field("warnAt") else {
        let expected = "a list of whole percentages from 1 to 99";
        return Err(written.unexpected("warnAt", Code::BadLeaf, expected));
    };
    let percentages = items.iter().enumerate().map(|(index, item)| match item.whole() {
        Some(percent @ 1..100) => Ok(percent as u8),
        _ => {
            let path = format!("{}.warnAt[{index}]", written.path());
            Err(Error::unexpected(Code::BadLeaf, &path, item, "a whole percentage from 1 to 99"))
        }
    });
    percentages.collect()
}
