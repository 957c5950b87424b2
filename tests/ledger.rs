//! A ledger against a plain list, through appends in any order and prunes.

#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::HashSet;
use std::rc::Rc;

use daily_quota::{
    Batch, Count, Given, Instant, Leaf, Ledger, Question, Quotas, Record, Scope, Usage, Written,
};

const DAY: u32 = 86_400_000;

fn at(millis: u32) -> Instant {
    Instant::from_millis(millis.into()).unwrap()
}

fn count_between(ledger: &mut Ledger, since: u32, until: u32) -> Count {
    let leaf = Leaf {
        limit: Given::Number(1.0),
        since: Given::Date(since.into()),
        reset: "00:00".into(),
        time_zone: "UTC".into(),
    };
    let written = Written { scope: Scope::Account, id: "lab".into(), leaf: Ok(leaf) };
    let quotas = Quotas::check(&[written], None).unwrap();
    let question = Question::today(&quotas, None, at(0), Some(at(until))).unwrap();
    *ledger.count(&quotas, &question).unwrap().first().unwrap()
}

fn count_in(list: &[Record<usize, Rc<str>>], since: u32, until: u32) -> Count {
    let (mut tokens, mut turns) = (0, HashSet::new());
    for record in list.iter().filter(|record| (at(since)..=at(until)).contains(&record.at)) {
        match &record.usage {
            Usage::Tokens(spent) => tokens += u128::from(*spent),
            Usage::Unknown(turn) => drop(turns.insert(turn)),
        }
    }
    Count { tokens, unknown_turns: turns.len() as u32 }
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
            let mut batch = Batch::default();
            batch.name_account("lab".into());
            for index in round * 1000..(round + 1) * 1000 {
                let usage = match random.u8(..10) {
                    0 => Usage::Unknown(random.u32(..500).to_string().into()),
                    _ => Usage::Tokens(random.u64(..1 << 55)),
                };
                let at = at(order(index, &mut random));
                list.push(Record { at, account: Some(0), key: None, usage });
                batch.push(list.last().unwrap().clone());
            }
            ledger.append(batch).unwrap();
            if round % 7 == 6 {
                floor += 5_000_000;
                ledger.prune(at(floor));
                list.retain(|record| record.at >= at(floor));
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
