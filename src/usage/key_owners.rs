//! From a record's `modelKeyId`, as it is spelled, to the owner whose quotas count it.

use crate::quota::key::KeyId;
use crate::quota::quotas::{OwnerId, Quotas};

/// Remembers recent spellings. A few keys make up most records, and checking one and looking it
/// up is a third of the work on a record.
#[derive(Debug, Default)]
pub struct KeyOwners {
    /// A power of two of them. A spelling has one place, and takes it from whatever was there.
    recent: Vec<Option<Spelled>>,
}

#[derive(Clone, Copy, Debug)]
struct Spelled {
    head: u64,
    tail: u32,
    owner: Option<OwnerId>,
}

impl KeyOwners {
    /// Serves only these quotas.
    pub fn new(quotas: &Quotas) -> Self {
        let places = (quotas.key_count() * 64).clamp(256, 1 << 14).next_power_of_two();
        Self { recent: vec![None; places] }
    }

    /// `None` if `text` is not a key id, and `Some(None)` if no quota counts it.
    #[inline(always)]
    pub fn find(&mut self, quotas: &Quotas, text: &[u8]) -> Option<Option<OwnerId>> {
        let text: &[u8; 12] = text.try_into().ok()?;
        let head = u64::from_le_bytes(*text.first_chunk()?);
        let tail = u32::from_le_bytes(*text.last_chunk()?);
        let hash = head.wrapping_add(tail.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 50;
        let mask = self.recent.len().wrapping_sub(1);
        match self.recent.get_mut(hash as usize & mask)? {
            Some(known) if known.head == head && known.tail == tail => Some(known.owner),
            place => {
                let owner = quotas.key_owner(KeyId::parse(text)?);
                *place = Some(Spelled { head, tail, owner });
                Some(owner)
            }
        }
    }
}
