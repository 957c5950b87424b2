//! What an edit means for a budget's other fields.

use super::draft::Draft;
use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::quota::key::KeyId;
use crate::quota::leaf::Quota;
use crate::quota::written::Scope;
use crate::time::instant::Instant;

impl Draft {
    /// After `change` was made to the leaf `before`, takes away what no longer fits.
    pub fn follow_change(
        &mut self,
        before: &Given,
        change: &Given,
        now: Instant,
    ) -> Result<(), Error> {
        let is_set = |field| !matches!(change.field(field), Given::Missing | Given::Null);
        for (field, replaced) in [("account", "key"), ("key", "account"), ("per", "on")] {
            if is_set(field) && !is_set(replaced) && change.field(field) != before.field(field) {
                self.set(replaced, Given::Missing);
            }
        }
        let after = self.written.leaf.clone();
        let differs = |field| after.field(field) != before.field(field);
        if differs("unit") && !is_set("limit") && *before.field("unit") != Given::Missing {
            let problem = "is missing from the changes, and a new unit needs a new limit";
            return Err(Error::new(Code::BadLeaf, self.written.path() + ".limit", problem));
        }
        let key_of = |leaf: &Given| KeyId::read(leaf.field("key"));
        if differs("account") || key_of(&after) != key_of(before) {
            self.start(now);
        } else if differs("unit") {
            self.set("grant", Given::Missing);
        } else if ["per", "on", "reset", "timeZone"].into_iter().any(differs) {
            // A top-up must not outlast a window that has become shorter.
            // A fault is left for the write's end, since a reset may yet mend it.
            if let Ok(quota) = Quota::check(&self.written)
                && let Some((amount, until)) = quota.grant
            {
                self.set_grant(
                    &quota,
                    amount,
                    until.min(quota.schedule.window_holding(now)?.resets_at),
                );
            }
        }
        Ok(())
    }

    /// Adds to the top-up of the window that holds `now`.
    pub fn grant(&mut self, amount: &Given, now: Instant) -> Result<(), Error> {
        let quota = Quota::check(&self.written)?;
        if quota.scope != Scope::Budget {
            let problem = "is a daily quota, and only a budget takes a top-up. Raise its limit";
            return Err(Error::new(Code::BadLeaf, quota.path(), problem));
        }
        let Some(more @ 1..) = quota.unit.amount(amount) else {
            let expected = format!("more than 0, as {}", quota.unit.expected());
            return Err(Error::unexpected(
                Code::BadLeaf,
                &(quota.path() + ".grant.amount"),
                amount,
                &expected,
            ));
        };
        let window = quota.schedule.window_holding(now)?;
        self.set_grant(&quota, quota.extra(window, now) + more, window.resets_at);
        Ok(())
    }

    fn set_grant(&mut self, quota: &Quota, amount: u128, until: Instant) {
        let amount = Given::Number(quota.unit.number(amount).unwrap_or(f64::INFINITY));
        self.set(
            "grant",
            Given::object([("amount", amount), ("until", Given::Text(until.to_string()))]),
        );
    }
}
