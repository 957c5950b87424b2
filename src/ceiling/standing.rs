//! Where one user stands under each ceiling, and whether a call fits.

use std::cmp::Reverse;

use super::phrases::Reset;
use super::{Call, Ceiling, Policy, quiet_up_to, wording};
use crate::input::error::Error;
use crate::input::given::MAX_SAFE_INTEGER;
use crate::time::instant::Instant;

/// A part of a count that was charged under another schedule, or a grant. It lapses at its own
/// reset, where the rest of the count lapses at the ceiling's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portion {
    /// The ceiling's position in the policy.
    pub ceiling: usize,
    /// When it lapses.
    pub resets_at: Instant,
    /// How much of the count it is.
    pub used: u64,
    /// What it adds to the limit.
    pub extra: u64,
}

/// One user under one ceiling.
#[derive(Clone, Copy, Debug)]
pub struct Allowance<'a> {
    /// The ceiling.
    pub ceiling: &'a Ceiling,
    /// What has been spent.
    pub used: u64,
    /// The tier's limit and `extra` together.
    pub limit: u64,
    /// What has been granted.
    pub extra: u64,
    pub(super) position: usize,
    pub(super) tier_limit: u64,
    window_end: Instant,
    portions: &'a [Portion],
}

impl Allowance<'_> {
    /// What is left.
    pub fn remaining(&self) -> u64 {
        self.limit.saturating_sub(self.used)
    }

    /// When more will be left than now.
    pub fn resets_at(&self) -> Instant {
        self.has_room_at(self.remaining() + 1)
    }

    /// The first reset after which `room` is left. If there is none, the last reset.
    fn has_room_at(&self, room: u64) -> Instant {
        let own = || self.portions.iter().filter(|portion| portion.ceiling == self.position);
        let rest = own().fold(self.used, |rest, portion| rest.saturating_sub(portion.used));
        let has_room = |&reset: &Instant| {
            let rest = if self.window_end > reset { rest } else { 0 };
            let lasting = own().filter(|portion| portion.resets_at > reset);
            let (used, limit) = lasting.fold((rest, self.tier_limit), |(used, limit), portion| {
                (used.saturating_add(portion.used), limit.saturating_add(portion.extra))
            });
            limit.saturating_sub(used) >= room
        };
        let resets = || own().map(|portion| portion.resets_at).chain([self.window_end]);
        resets().filter(has_room).min().or_else(|| resets().max()).unwrap_or(self.window_end)
    }

    /// What must be left for the call. A write of no rows may yet change some, so it needs one.
    pub(super) fn room_for(&self, call: Call<'_>) -> u64 {
        self.ceiling.amount(call).map_or(0, |amount| amount.max(1))
    }
}

/// A call that does not fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exceeded {
    /// The position of the ceiling that refuses it for longest, and of those the broadest.
    pub ceiling: usize,
    /// What that ceiling has left.
    pub remaining: u64,
    /// When that ceiling has room for it.
    pub resets_at: Instant,
    /// A sentence for a person.
    pub message: String,
}

/// One user under a whole policy.
#[derive(Clone, Debug)]
pub struct Standing<'a> {
    /// In the policy's order.
    pub allowances: Vec<Allowance<'a>>,
    zone_label: &'a str,
}

impl Policy {
    /// Where a user stands whose `counts`, one for each ceiling, include the `portions`.
    pub fn standing<'a>(
        &'a self,
        tier: Option<&str>,
        counts: impl IntoIterator<Item = u64>,
        portions: &'a [Portion],
        now: Instant,
    ) -> Result<Standing<'a>, Error> {
        let mut allowances = Vec::with_capacity(self.ceilings.len());
        for (position, (ceiling, used)) in self.ceilings.iter().zip(counts).enumerate() {
            let own = portions.iter().filter(|portion| portion.ceiling == position);
            let extra = own.fold(0, |sum, portion| portion.extra.saturating_add(sum));
            let tier_limit = ceiling.limit(tier);
            allowances.push(Allowance {
                ceiling,
                used,
                limit: tier_limit.saturating_add(extra).min(MAX_SAFE_INTEGER),
                extra,
                position,
                tier_limit,
                window_end: ceiling.schedule.window_holding(now)?.resets_at,
                portions,
            });
        }
        Ok(Standing { allowances, zone_label: &self.zone_label })
    }
}

impl Standing<'_> {
    /// Why the call is refused, if it is.
    pub fn refusal(&self, call: Call<'_>) -> Option<Exceeded> {
        let refusing = self.allowances.iter().filter(|one| one.room_for(call) > one.remaining());
        let (named, resets_at) = (refusing.map(|one| (one, one.has_room_at(one.room_for(call)))))
            .min_by_key(|&(Allowance { ceiling, .. }, resets_at)| {
            (Reverse(resets_at), !ceiling.tools.is_empty(), ceiling.measure)
        })?;
        let reset = Reset::new(named.ceiling, resets_at, self.zone_label);
        let message = wording::refusal(named, &self.allowances, call, reset);
        Some(Exceeded { ceiling: named.position, remaining: named.remaining(), resets_at, message })
    }

    /// A sentence for each ceiling that is past 80%, and for each of their resets.
    pub fn advisory(&self) -> Option<String> {
        let near = self.allowances.iter().filter(|one| one.used > quiet_up_to(one.limit));
        let mut near: Vec<_> = near.map(|one| (one.resets_at(), one)).collect();
        near.sort_by_key(|&(resets_at, _)| resets_at);
        (!near.is_empty()).then(|| wording::advisory(&near, self.zone_label))
    }
}
