//! A policy that is accepted refuses exactly the calls that do not fit, and has words for each.

#![no_main]

use daily_quota::Instant;
use daily_quota::ceiling::Policy;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(policy) = Policy::parse(text) else { return };
    let now = Instant::from_millis(text.len() as f64 * 7e9).unwrap();
    let day = policy.schedule.day_holding(now).unwrap();
    let limits = policy.ceilings.iter().map(|ceiling| ceiling.limit);
    let halves: Vec<_> = limits.clone().map(|limit| limit / 2).collect();

    for amount in [0, 1, 50, (1 << 53) - 1] {
        let refusal = policy.refusal(&halves, &vec![amount; halves.len()], day);
        assert_eq!(refusal.is_none(), limits.clone().all(|limit| limit / 2 + amount <= limit));
    }
    let full: Vec<_> = limits.collect();
    assert_eq!(policy.advisory(&full, day).is_some(), full.iter().any(|&limit| limit > 0));
});
