//! All of a document's quotas.

use rustc_hash::FxHashSet;

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::limits;
use crate::quota::leaf::Quota;
use crate::quota::lineage::Lineages;
use crate::quota::owner::{Owner, OwnerId, Owners};
use crate::quota::written::Written;

/// Checked quotas, in the document's order.
#[derive(Debug, Default)]
pub struct Quotas {
    pub(crate) all: Vec<(Quota, OwnerId)>,
    pub(crate) owners: Owners,
}

impl Quotas {
    /// Checks the quotas, and then the lineages if a quota on a key needs them.
    pub fn check(written: &[Written], lineages: Option<&[Vec<Given>]>) -> Result<Self, Error> {
        limits::check_quotas(written.len())?;
        let mut named = FxHashSet::default();
        let checked = written.iter().map(|leaf| {
            let quota = Quota::check(leaf)?;
            if named.insert(quota.owner.clone()) { Ok(quota) } else { Err(leaf.second_quota()) }
        });
        let checked: Vec<_> = checked.collect::<Result<_, _>>()?;
        let lineages = match lineages {
            _ if !checked.iter().any(|quota| matches!(quota.owner, Owner::Key(_))) => &[],
            Some(lineages) => lineages,
            None => {
                let problem = "is missing, expected one array of key ids per agent";
                return Err(Error::new(Code::BadLineages, "lineages", problem));
            }
        };
        let (lineages, mut owners) = (Lineages::check(lineages)?, Owners::default());
        let owned = checked.into_iter().map(|quota| {
            let owner = owners.add(&quota.owner, &lineages);
            (quota, owner)
        });
        Ok(Self { all: owned.collect(), owners })
    }
}
