//! The rules of ceilings: which call fits, which ceiling refuses it, until when, and in what words.

#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use daily_quota::ceiling::{Call, Exceeded, Policy, Portion};
use daily_quota::{Code, Instant};
use serde_json::{Value, json};

const READ: Call<'_> = Call { tool: None, rows: None };
const HOUR: f64 = 3_600_000.0;

fn write(rows: u64) -> Call<'static> {
    Call { tool: None, rows: Some(rows) }
}

/// This many hours after 11:00 Pacific on Wednesday 10 June 2026.
fn hours_on(hours: u32) -> Instant {
    let morning = Instant::parse("2026-06-10T18:00:00Z").unwrap().millis() as f64;
    Instant::from_millis(morning + f64::from(hours) * HOUR).unwrap()
}

fn text_of(ceilings: Value) -> String {
    let zone = "America/Los_Angeles";
    json!({ "name": "p", "reset": "00:00", "timeZone": zone, "zoneLabel": "Pacific", "ceilings": ceilings })
        .to_string()
}

fn policy(ceilings: Value) -> Policy {
    Policy::parse(&text_of(ceilings)).unwrap()
}

fn refusal(policy: &Policy, counts: &[u64], call: Call<'_>) -> Option<Exceeded> {
    policy.standing(None, counts.iter().copied(), &[], hours_on(0)).unwrap().refusal(call)
}

fn advisory(policy: &Policy, counts: &[u64]) -> Option<String> {
    policy.standing(None, counts.iter().copied(), &[], hours_on(0)).unwrap().advisory()
}

#[test]
fn a_policy_s_own_words_give_the_reference_sentences() {
    let still_works = "Reading your wallet still works, so you can keep asking questions, just not \
                       recording answers until then.";
    let policy = policy(json!([
        { "name": "calls", "limit": 500, "counts": "calls", "unit": "Miles calls" },
        { "name": "writes", "limit": 100, "counts": "writes", "unit": "writes",
          "about": "changes to your Miles wallet", "stillWorks": still_works },
    ]));
    assert_eq!(
        refusal(&policy, &[100, 100], write(1)).unwrap().message,
        format!(
            "You've hit today's limit for changes to your Miles wallet (100 writes). It resets at \
             midnight Pacific. {still_works}"
        )
    );
    assert_eq!(refusal(&policy, &[499, 100], READ), None);
    assert_eq!(advisory(&policy, &[400, 80]), None);
    assert_eq!(
        advisory(&policy, &[410, 0]).unwrap(),
        "410 of today's 500 Miles calls used. It resets at midnight Pacific."
    );
}

#[test]
fn a_write_of_no_rows_is_refused_once_they_are_spent() {
    let policy = policy(json!([{ "name": "rows", "limit": 1000, "counts": "rows" }]));
    assert_eq!([refusal(&policy, &[999], write(0)), refusal(&policy, &[2000], READ)], [None, None]);
    assert_eq!(
        refusal(&policy, &[1000], write(0)).unwrap().message,
        "You've hit today's limit for changed records (1,000 records). Nothing was written. The \
         limit resets at midnight Pacific. Reading still works."
    );
}

#[test]
fn the_ceiling_that_refuses_longest_is_named_and_then_the_broadest() {
    let policy = policy(json!([
        { "name": "a", "limit": 1, "counts": "calls", "per": "hour" },
        { "name": "b", "limit": 1, "counts": "rows" },
        { "name": "c", "limit": 1, "counts": "writes" },
        { "name": "d", "limit": 1, "counts": "writes", "per": "week", "on": "friday" },
        { "name": "e", "limit": 1, "counts": "writes", "per": "month", "on": 31 },
    ]));
    let expected = [
        (1, "this hour's limit for tool calls (1 call). It resets at noon Pacific."),
        (13, "Nothing was written. The limit resets at midnight Pacific."),
        (13, "today's limit for writes (1 write). It resets at midnight Pacific."),
        (
            37,
            "this week's limit for writes (1 write). It resets at midnight Pacific on Fri 2026-06-12.",
        ),
        (
            469,
            "this month's limit for writes (1 write). It resets at midnight Pacific on Tue 2026-06-30.",
        ),
    ];
    for (last, (hours, words)) in expected.into_iter().enumerate() {
        let counts = [0, 1, 2, 3, 4].map(|position| u64::from(position <= last));
        let found = refusal(&policy, &counts, write(1)).unwrap();
        assert_eq!((found.ceiling, found.resets_at), (last, hours_on(hours)));
        assert!(found.message.contains(words), "{}", found.message);
    }
}

#[test]
fn an_advisory_gives_each_reset_after_the_ceilings_that_share_it() {
    let policy = policy(json!([
        { "name": "a", "limit": 10, "counts": "calls" },
        { "name": "b", "limit": 5, "counts": "calls", "per": "hour", "tools": ["x", "y", "z"] },
        { "name": "c", "limit": 10, "counts": "writes" },
    ]));
    assert_eq!(
        advisory(&policy, &[9, 5, 9]).unwrap(),
        "5 of this hour's 5 calls to x, y and z used. It resets at noon Pacific. 9 of today's 10 \
         tool calls used. 9 of today's 10 writes used. It resets at midnight Pacific."
    );
}

/// Against stepping through the hours, with any tier, grants and counts of other schedules.
#[test]
fn a_refusal_lasts_exactly_until_its_reset() {
    let policy =
        policy(json!([{ "name": "rows", "limit": 20, "counts": "rows", "tiers": { "pro": 30 } }]));
    let mut random = fastrand::Rng::with_seed(16);
    for _ in 0..2000 {
        let (tier, limit) =
            random.choice([(None, 20), (Some("any"), 20), (Some("pro"), 30)]).unwrap();
        let portions: Vec<_> = (0..random.usize(..4))
            .map(|_| Portion {
                ceiling: 0,
                resets_at: hours_on(random.u32(1..24)),
                used: random.u64(..15),
                extra: random.u64(..5),
            })
            .collect();
        let (own, rows) = (random.u64(..20), random.u64(..=limit));
        let fits_at = |hours: &u32| {
            let lasting = || portions.iter().filter(|one| one.resets_at > hours_on(*hours));
            let used =
                lasting().map(|one| one.used).sum::<u64>() + if *hours < 13 { own } else { 0 };
            used + rows.max(1) <= limit + lasting().map(|one| one.extra).sum::<u64>()
        };
        let count = own + portions.iter().map(|one| one.used).sum::<u64>();
        let standing = policy.standing(tier, [count], &portions, hours_on(0)).unwrap();
        let fits_from = standing.refusal(write(rows)).map_or(hours_on(0), |found| found.resets_at);
        assert_eq!(Some(fits_from), (0..24).find(fits_at).map(hours_on));
    }
}

#[test]
fn a_bad_policy_is_refused_with_the_place_of_its_fault() {
    for (key, value, path) in [
        ("per", json!("year"), "per"),
        ("on", json!("monday"), "on"),
        ("tiers", json!([1]), "tiers"),
        ("tiers", json!({ "pro": 1.5 }), "tiers.pro"),
        ("tier", json!({}), "tier"),
    ] {
        let text = text_of(json!([{ "name": "a", "limit": 1, "counts": "calls", key: value }]));
        let error = Policy::parse(&text).unwrap_err();
        assert_eq!(
            (error.code, error.path),
            (Code::BadPolicy, format!("policy.ceilings[0].{path}"))
        );
    }
}
