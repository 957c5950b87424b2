//! When a count is near enough to its limit to warn of.

/// The percentage that a count must be past, where a limit names none of its own.
pub(crate) const DEFAULT_THRESHOLD: u8 = 80;

/// The largest count that is not past `percent` of `limit`: 400 for 80% of 500.
pub(crate) fn quiet_up_to(limit: u128, percent: u8) -> u128 {
    limit * u128::from(percent) / 100
}
