//! A policy that is accepted refuses exactly the calls that do not fit, and has words for each.

#![no_main]

use daily_quota::Instant;
use daily_quota::ceiling::{Call, Policy, Portion};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(policy) = Policy::parse(text) else { return };
    let instant = |millis: f64| Instant::from_millis(text.len() as f64 * 7e7 + millis).unwrap();
    let now = instant(0.0);
    let tool = policy.tools().pop();
    for ceiling in &policy.ceilings {
        let window = ceiling.schedule.window_holding(now).unwrap();
        assert!(window.start <= now && now < window.resets_at);
    }

    for tier in [None, policy.tiers().pop()] {
        let limits = || policy.ceilings.iter().map(|ceiling| ceiling.limit(tier));
        // A grant, and a part of the count that was charged under another schedule.
        let used = policy.ceilings[0].limit(tier) / 4;
        let portions = [Portion { ceiling: 0, resets_at: instant(5e6), used, extra: 3 }];
        let halves = limits().map(|limit| limit / 2);
        let half_spent = policy.standing(tier, halves, &portions, now).unwrap();
        for rows in [None, Some(0), Some(1), Some(50), Some((1 << 53) - 1)] {
            let call = Call { tool, rows };
            let fits = half_spent.allowances.iter().all(|one| {
                one.ceiling.amount(call).is_none_or(|amount| one.used + amount.max(1) <= one.limit)
            });
            let refusal = half_spent.refusal(call);
            assert_eq!(refusal.is_none(), fits);
            assert!(refusal.is_none_or(|found| found.resets_at > now && !found.message.is_empty()));
        }
        let spent = policy.standing(tier, limits(), &[], now).unwrap();
        assert_eq!(spent.advisory().is_some(), limits().any(|limit| limit > 0));
    }
});
