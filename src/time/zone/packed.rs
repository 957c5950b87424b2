//! The form in which `build.rs` packs a zone's rules and `database.rs` unpacks them.

use serde::{Deserialize, Serialize};

/// Only offsets are kept: no day depends on an abbreviation.
#[derive(Serialize, Deserialize)]
pub(crate) struct PackedZone {
    /// Seconds east of UTC. The first holds before any transition.
    pub offsets: Vec<i32>,
    /// Seconds since the previous transition, and the index of the new offset.
    pub transitions: Vec<(i64, usize)>,
    /// The changes to and from daylight time, each year after the last transition.
    pub yearly: Option<[YearlyChange; 2]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct YearlyChange {
    pub month: u8,
    pub week: u8,
    pub weekday: u8,
    pub second_of_day: i32,
    pub new_offset: i32,
}
