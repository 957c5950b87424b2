//! A ledger against a plain list, through appends in any order and prunes.

#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::HashSet;

use daily_quota::{Batch, Instant, Json, Ledger, Quotas, RawRecord, Scope, Terms, Written};
use serde_json::json;

const DAY: u32 = 86_400_000;

fn at(millis: u32) -> Instant {
    Instant::from_millis(millis.into()).unwrap()
}

/// When, and then the tokens or the unknown turn.
type Turn = (u32, Result<u64, u32>);

fn record(&(millis, usage): &Turn) -> RawRecord<'static> {
    let quarter = Json::Number((usage.unwrap_or(0) / 4) as f64);
    RawRecord {
        known: Json::Bool(usage.is_ok()),
        at: Json::Text(at(millis).to_string().into()),
        account: Json::Text("lab".into()),
        turn: Json::Number(usage.err().unwrap_or(0).into()),
        input: quarter.clone(),
        output: quarter.clone(),
        cache_write: quarter.clone(),
        cache_read: quarter,
        ..RawRecord::default()
    }
}

fn count_between(ledger: &mut Ledger, since: u32, until: u32) -> (u128, usize) {
    let leaf =
        json!({ "limit": 1, "since": at(since).to_string(), "reset": "00:00", "timeZone": "UTC" });
    let quotas = Quotas::check(&[Written::new(Scope::Account, "lab", &leaf)], None).unwrap();
    let terms = Terms { until: Some(at(until)), ..at(0).into() };
    let entry = quotas.report(None, ledger, terms).unwrap().remove(0);
    (entry.count, entry.unknown_turns as usize)
}

fn count_in(list: &[Turn], since: u32, until: u32) -> (u128, usize) {
    let (mut tokens, mut turns) = (0, HashSet::new());
    for (_, usage) in list.iter().filter(|(millis, _)| (since..=until).contains(millis)) {
        match usage {
            Ok(spent) => tokens += u128::from(*spent),
            Err(turn) => drop(turns.insert(turn)),
        }
    }
    (tokens, turns.len())
}

#[test]
fn any_range_counts_as_a_plain_list_does() {
    let mut random = fastrand::Rng::with_seed(3);
    let orders: [fn(u32, &mut fastrand::Rng) -> u32; 4] = [
        |index, _| index * 1000,
        |index, _| DAY / 2 - index * 1000,
        |_, random| random.u32(..DAY / 2),
        |_, random| random.u32(..20) * 1_000_000,
    ];
    for order in orders {
        let (mut ledger, mut list, mut floor) = (Ledger::default(), Vec::new(), 0);
        for round in 0..30 {
            let turns = (round * 1000..(round + 1) * 1000).map(|index| {
                let is_known = random.u8(..10) > 0;
                let usage =
                    if is_known { Ok(random.u64(..1 << 53) * 4) } else { Err(random.u32(..500)) };
                (order(index, &mut random), usage)
            });
            let turns: Vec<Turn> = turns.collect();
            ledger.append(Batch::check(turns.iter().map(record))).unwrap();
            list.extend(turns);
            if round % 7 == 6 {
                floor += 5_000_000;
                ledger.prune(at(floor));
                list.retain(|&(millis, _)| millis >= floor);
            }
            assert_eq!(ledger.size(), list.len());
            for step in [1, 1000, 1_000_000].repeat(4) {
                let since = floor + random.u32(..DAY / 4 / step) * step;
                let until = since + random.u32(..DAY / 4 / step) * step;
                assert_eq!(count_between(&mut ledger, since, until), count_in(&list, since, until));
            }
        }
    }
}
