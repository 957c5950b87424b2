//! The bytes in which a host keeps findings and cursors between reads.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh64::xxh64;

use crate::input::error::{Code, Error};

/// A hash that is the same in every release and on every machine, since it is stored.
pub fn checksum(bytes: &[u8]) -> u64 {
    xxh64(bytes, 0)
}

/// Names a text within what `scope` names.
pub(super) fn key(scope: u64, text: &str) -> u64 {
    xxh64(text.as_bytes(), scope)
}

/// Names some numbers within what `scope` names.
pub(super) fn key_of_numbers<const N: usize>(scope: u64, numbers: [u64; N]) -> u64 {
    xxh64(numbers.map(u64::to_le_bytes).as_flattened(), scope)
}

/// A value that is stored with a checksum. A change to its fields is a new layout of the index.
pub trait Stored: Serialize + DeserializeOwned {
    /// The bytes to keep.
    fn to_bytes(&self) -> Vec<u8> {
        // Writing to a vector cannot fail.
        let mut bytes = postcard::to_allocvec(self).unwrap_or_default();
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// The value again, unless its bytes have changed.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        (bytes.split_last_chunk())
            .filter(|(value, sum)| checksum(value).to_le_bytes() == **sum)
            .and_then(|(value, _)| postcard::from_bytes(value).ok())
            .ok_or_else(|| Error::new(Code::BadFile, "the index", "is damaged"))
    }
}
