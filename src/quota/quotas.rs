//! All of a document's quotas.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::limits;
use crate::quota::leaf::Quota;
use crate::quota::lineage::Lineages;
use crate::quota::owner::{Owner, OwnerId, Owners};
use crate::quota::spelling::{Normalize, Spellings};
use crate::quota::written::{Scope, Written};
use crate::time::instant::Instant;

/// Checked quotas, in the document's order.
#[derive(Debug, Default)]
pub struct Quotas {
    pub(crate) all: Vec<(Quota, OwnerId)>,
    pub(crate) owners: Owners,
    spellings: OnceCell<Spellings>,
}

impl Quotas {
    /// Checks the quotas, and then the lineages if a quota on a key needs them.
    pub fn check(written: &[Written], lineages: Option<&[Vec<Given>]>) -> Result<Self, Error> {
        limits::check_quotas(written.len())?;
        let mut named = FxHashSet::default();
        let checked = written.iter().map(|leaf| {
            let quota = Quota::check(leaf)?;
            let name = match quota.scope {
                Scope::Budget => Err(&leaf.id),
                _ => Ok(quota.owner.clone()),
            };
            if named.insert(name) { Ok(quota) } else { Err(leaf.second_quota()) }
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
        Ok(Self { all: owned.collect(), owners, spellings: OnceCell::new() })
    }

    /// The start of the earliest window that holds `now`. No report needs a record from before it.
    pub fn keep_from(&self, now: Instant) -> Result<Instant, Error> {
        let mut schedules = self.all.iter().map(|(quota, _)| &quota.schedule);
        schedules.try_fold(now, |earliest, it| Ok(earliest.min(it.window_holding(now)?.start)))
    }

    /// The owners whose accounts are spelled like one that has no quota.
    pub(crate) fn lookalikes(&self, account: &str, normalize: Normalize) -> Vec<OwnerId> {
        if self.owners.of_account(account).is_some() {
            return Vec::new();
        }
        let spellings =
            self.spellings.get_or_init(|| Spellings::new(normalize, self.owners.account_names()));
        spellings.like(account).iter().filter_map(|name| self.owners.of_account(name)).collect()
    }
}
