//! Which keys belong to the same agent.

use rustc_hash::FxHashMap;

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::limits;
use crate::quota::key::{A_KEY_ID, KeyId};

/// One list of keys per agent, with no key in two of them.
#[derive(Default)]
pub(crate) struct Lineages {
    members: Vec<Vec<KeyId>>,
    index_of: FxHashMap<KeyId, usize>,
}

impl Lineages {
    pub(crate) fn check(given: &[Vec<Given>]) -> Result<Self, Error> {
        let keys = given.iter().map(Vec::len).sum::<usize>().max(given.len());
        limits::check_lineages(keys)?;

        let mut lineages = Self::default();
        for (index, ids) in given.iter().enumerate() {
            let mut members = Vec::with_capacity(ids.len());
            for (position, id) in ids.iter().enumerate() {
                let bad = |expected: &str| {
                    let path = format!("lineages[{index}][{position}]");
                    Error::unexpected(Code::BadLineages, &path, id, expected)
                };
                let key = KeyId::read(id).ok_or_else(|| bad(A_KEY_ID))?;
                match lineages.index_of.insert(key, index) {
                    None => members.push(key),
                    Some(first) if first == index => {}
                    Some(first) => return Err(bad(&format!("an id not in lineages[{first}] too"))),
                }
            }
            lineages.members.push(members);
        }
        Ok(lineages)
    }

    /// Every key of the agent that holds `key`. `None` for an orphan.
    pub(crate) fn holding(&self, key: KeyId) -> Option<&[KeyId]> {
        self.members.get(*self.index_of.get(&key)?).map(Vec::as_slice)
    }
}
