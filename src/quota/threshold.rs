//! When a count is near enough to its limit to warn of.

use crate::input::given::Given;

pub(crate) const A_LIST: &str = "a list of whole percentages from 1 to 99";

/// The percentage that a count must be past, where a limit names none of its own.
pub(crate) const DEFAULT_THRESHOLD: u8 = 80;

/// The largest count that is not past `percent` of `limit`: 400 for 80% of 500.
pub(crate) fn quiet_up_to(limit: u128, percent: u8) -> u128 {
    limit * u128::from(percent) / 100
}

pub(crate) fn read(given: &Given) -> Option<Vec<u8>> {
    let Given::List(items) = given else { return None };
    let percent = |item: &Given| item.whole().filter(|it| (1..100).contains(it)).map(|it| it as u8);
    items.iter().map(percent).collect()
}
