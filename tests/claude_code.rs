//! Claude Code's transcripts: what counts, and that it counts once.

#![cfg(test)]

use daily_quota::read::claude_code::{Bill, Cursor, Findings, Scan, Scanner, Source, Stored};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

/// 2026-06-10T10:00:00Z. The lines' times are minutes after it.
const TEN: i64 = 1_781_085_600_000;

fn time(minute: i64) -> String {
    format!("2026-06-10T10:{minute:02}:00Z")
}

fn with(mut line: Value, fields: Value) -> Value {
    line.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    line
}

fn usage(input: u64, output: u64) -> Value {
    json!({ "input_tokens": input, "output_tokens": output })
}

/// A line with no request id.
fn relayed(minute: i64, usage: Value) -> Value {
    let message = json!({ "id": "relay", "model": "m", "usage": usage });
    let uuid = format!("line-{minute}");
    json!({ "type": "assistant", "uuid": uuid, "timestamp": time(minute), "message": message })
}

fn response(minute: i64, input: u64) -> Value {
    let id = format!("msg_{minute:024}");
    let message = json!({ "id": id, "model": "m", "usage": usage(input, 0) });
    with(relayed(minute, Value::Null), json!({ "message": message, "requestId": id }))
}

fn user(minute: i64, content: Value) -> Value {
    let uuid = format!("user-{minute}");
    json!({ "type": "user", "uuid": uuid, "timestamp": time(minute), "message": { "content": content } })
}

fn prompt(minute: i64) -> Value {
    user(minute, json!("go"))
}

fn sidechain(line: Value) -> Value {
    with(line, json!({ "isSidechain": true }))
}

fn compaction(minute: i64, before: u64, after: u64) -> Value {
    json!({ "type": "system", "subtype": "compact_boundary", "uuid": format!("cut-{minute}"),
        "timestamp": time(minute), "compactMetadata": { "preTokens": before, "postTokens": after } })
}

fn totals(input: u64) -> Value {
    let models = json!({ "m[1m]": { "inputTokens": input, "outputTokens": 0 } });
    json!({ "type": "cost-state", "startTime": TEN, "modelUsage": models })
}

/// One file. A string stands for itself.
fn session(id: &str, lines: &[Value]) -> String {
    let text = |line: &Value| match line {
        Value::String(text) => text.clone(),
        _ => with(line.clone(), json!({ "sessionId": id })).to_string(),
    };
    lines.iter().map(|line| text(line) + "\n").collect()
}

fn scan(mut scanner: Scanner, bytes: &[u8], size: usize) -> Scan {
    bytes.chunks(size).for_each(|piece| scanner.feed(piece).unwrap());
    scanner.finish().unwrap()
}

fn whole(file: &str) -> Scan {
    scan(Scanner::new("s".into()), file.as_bytes(), usize::MAX)
}

/// Reads a file again each time that it has grown by `step` bytes, as an index does.
fn growing(file: &str, step: usize) -> Findings {
    let (mut findings, mut scanner, mut offset) =
        (Findings::default(), Scanner::new("s".into()), 0);
    for end in (0..file.len()).step_by(step).chain([file.len()]) {
        let scan = scan(scanner, &file.as_bytes()[offset..end], 7);
        findings.join(Findings::from_bytes(&scan.findings.to_bytes()).unwrap());
        offset = scan.cursor.offset as usize;
        scanner = Scanner::resume("s".into(), Cursor::from_bytes(&scan.cursor.to_bytes()).unwrap());
    }
    findings
}

/// The minute and tokens of each item. Order, repeats and how the files grew must not matter.
fn billed(files: &[String]) -> Vec<(i64, u64)> {
    let items = |parts: Vec<Findings>| {
        let items = Bill::of(&parts).items.into_iter().map(|item| {
            let tokens = item.requests.iter().map(|request| request.amounts.tokens()).sum();
            ((item.at - TEN) / 60_000, tokens)
        });
        let mut items: Vec<_> = items.collect();
        items.sort_unstable();
        items
    };
    let once = items(files.iter().map(|file| whole(file).findings).collect());
    let twice = files.iter().rev().chain(files);
    assert_eq!(items(twice.map(|file| whole(file).findings).collect()), once);
    assert_eq!(items(files.iter().map(|file| growing(file, 31)).collect()), once);
    once
}

fn billed_in(lines: &[Value]) -> Vec<(i64, u64)> {
    billed(&[session("a", lines)])
}

#[test]
fn behind_a_relay_inputs_and_prompts_tell_responses_apart() {
    let result = user(2, json!([{ "type": "tool_result" }]));
    let snapshots = [prompt(0), relayed(1, usage(40, 1)), result, relayed(3, usage(40, 9))];
    assert_eq!(billed_in(&snapshots), [(3, 49)]);
    let grown = [relayed(1, usage(40, 1)), relayed(2, usage(50, 1))];
    assert_eq!(billed_in(&grown), [(1, 41), (2, 51)]);
    let again = [prompt(0), relayed(1, usage(40, 1)), prompt(2), relayed(3, usage(40, 1))];
    assert_eq!(billed_in(&again), [(1, 41), (3, 41)]);

    assert_eq!(billed(&[session("a", &again), session("fork", &again[1..])]), [(1, 41), (3, 41)]);
    assert_eq!(
        billed(&[session("a", &again[1..2]), session("b", &again[3..])]),
        [(1, 41), (3, 41)]
    );
    let subagent = [sidechain(prompt(2)), sidechain(relayed(3, usage(40, 1)))];
    assert_eq!(billed(&[session("a", &again[..2]), session("a", &subagent)]), [(1, 41), (3, 41)]);
}

#[test]
fn requests_tell_responses_apart() {
    for field in ["requestId", "requestRef"] {
        let line = |minute, request| with(relayed(minute, usage(40, 1)), json!({ field: request }));
        assert_eq!(billed_in(&[line(1, "a"), line(2, "a"), line(3, "b")]), [(1, 41), (3, 41)]);
    }
}

#[test]
fn a_sidechain_is_hidden_only_when_it_is_a_replay() {
    let main = session("a", &[response(1, 10)]);
    let side = |input, request| {
        let fields = json!({ "uuid": "other", "requestId": request, "timestamp": time(2) });
        session("a", &[sidechain(with(response(1, input), fields))])
    };
    assert_eq!(billed(&[main.clone(), side(10, json!("new"))]), [(1, 10)]);
    assert_eq!(billed(&[main.clone(), side(900, json!("new"))]), [(1, 10), (2, 900)]);
    assert_eq!(billed(&[main, side(900, response(1, 0)["requestId"].clone())]), [(2, 900)]);
}

#[test]
fn a_response_is_the_larger_of_its_top_level_and_its_iterations() {
    let step = |kind, input| with(usage(input, 0), json!({ "type": kind }));
    for (iterations, tokens) in [
        (json!([step("compaction", 500), step("message", 20)]), 520),
        (json!([step("advisor_message", 500)]), 520),
        (json!([step("message", 7), step("fallback_message", 20)]), 27),
        (json!([step("message", 7)]), 20),
    ] {
        let line = relayed(1, with(usage(20, 0), json!({ "iterations": iterations })));
        assert_eq!(billed_in(&[line]), [(1, tokens)]);
    }
}

#[test]
fn a_zeroed_row_counts_its_cache_writes_unless_it_is_a_copy() {
    let kept = json!({ "cache_creation": { "ephemeral_1h_input_tokens": "700" } });
    let zeroed = session("fork", &[relayed(1, with(usage(0, 0), kept.clone()))]);
    assert_eq!(billed(std::slice::from_ref(&zeroed)), [(1, 700)]);
    assert_eq!(billed(&[session("a", &[relayed(1, with(usage(5, 0), kept))]), zeroed]), [(1, 705)]);
}

#[test]
fn a_response_after_damage_on_its_line_counts() {
    let mut line = response(2, 7);
    line["message"]["content"] = json!("{\"a\\\\\": }}");
    let cut = response(1, 5).to_string();
    for end in 0..cut.len() {
        for gap in ["", "\0\0\0"] {
            let file = format!("{}{gap}{line}\n", &cut[..end]);
            assert_eq!(billed(std::slice::from_ref(&file)), [(2, 7)], "{file}");
            assert_eq!(whole(&file).unreadable.len(), usize::from(end > 0), "{file}");
        }
    }
}

#[test]
fn damage_is_dated_by_the_lines_around_it() {
    let cut = json!(r#"{"type":"assistant","message":{"usage":{"inp"#);
    let lines = [cut.clone(), prompt(1), prompt(2), cut.clone(), prompt(9), cut];
    let scan = whole(&session("a", &lines));
    let dated: Vec<_> = scan.unreadable.iter().map(|lost| (lost.line, lost.at)).collect();
    assert_eq!(dated, [(1, Some(TEN + 60_000)), (4, Some(TEN + 120_000)), (6, None)]);
    assert_eq!(scan.newest_lost, None);
}

#[test]
fn a_change_of_format_shows_in_the_newest_line() {
    let renamed = relayed(2, json!({ "inputTokens": 5 }));
    let moved = with(response(2, 5), json!({ "message": { "id": "a" }, "used": usage(5, 0) }));
    let nulled = with(moved.clone(), json!({ "message": { "usage": null } }));
    let reshaped = relayed(2, with(usage(5, 0), json!({ "iterations": { "first": usage(5, 0) } })));
    let listed = json!(json!([response(2, 5)]).to_string());
    let new_kind = json!({ "type": "reply", "timestamp": time(2), "usage": usage(5, 0) });
    let nested = json!({ "type": "reply", "requestId": "r", "body": { "usage": usage(5, 0) } });
    for odd in [renamed, moved, nulled, reshaped, listed, new_kind, nested] {
        let lines = [response(1, 5), odd, prompt(3), response(4, 5)];
        assert_eq!(whole(&session("a", &lines[..3])).newest_lost, Some(2));
        assert_eq!(whole(&session("a", &lines)).newest_lost, None);
    }
}

#[test]
fn a_response_that_is_spread_over_lines_is_a_change_of_format() {
    let (pretty, compact) = (format!("{:#}", response(2, 5)), response(2, 5).to_string());
    for spread in [
        pretty.replace("  ", ""),
        pretty.replace('\n', "\r\n"),
        pretty,
        compact.replace(",\"", "\n,\""),
        compact.replace(",\"message\"", ",\n\"message\""),
    ] {
        let lines = [response(1, 5), json!(spread), prompt(3), response(4, 5)];
        assert!(whole(&session("a", &lines[..3])).newest_lost.is_some(), "{spread}");
        assert_eq!(whole(&session("a", &lines)).newest_lost, None);
    }
    for end in 0..compact.len() {
        assert_eq!(whole(&format!("{0}\n{0}\n", &compact[..end])).newest_lost, None);
    }
}

/// A response with one more member, whose value is `text`.
fn counts_with(text: &str) -> bool {
    let line = response(1, 5).to_string().replacen('{', &format!("{{\"more\":{text},"), 1);
    !whole(&line).findings.is_empty()
}

#[test]
fn a_line_is_read_if_it_is_json() {
    let mut random = fastrand::Rng::with_seed(3);
    let value = r#"[{"a":[1,-0.5e+3,10,true],"":{}},[],null, "b" ,{"c":{"d":false}}]"#;
    for _ in 0..20_000 {
        let mut text = value.to_owned();
        for _ in 0..random.usize(..3) {
            let at = random.usize(..text.len());
            let put =
                random.choice(*b"[]{}:,\"0-.e \t\x01").map(char::from).filter(|_| random.bool());
            text.replace_range(at..at + random.usize(..2), &String::from_iter(put));
        }
        let is_json = serde_json::from_str::<IgnoredAny>(&text).is_ok();
        assert_eq!(counts_with(&text), is_json, "{text}");
    }
}

#[test]
fn a_text_ends_at_its_own_quote() {
    let mut random = fastrand::Rng::with_seed(4);
    for length in (0..200).cycle().take(4000) {
        let letter = |_| random.choice(['\\', '\\', '"', '\n', 'é', '}', 'a', 'a']).unwrap();
        let text = json!((0..length).map(letter).collect::<String>()).to_string();
        assert!(counts_with(&text), "{text}");
    }
}

#[test]
fn what_is_passed_over_may_be_odd() {
    let deep = "[{\"a\":".repeat(50_000) + "1" + &"}]".repeat(50_000);
    for text in [&deep, r#"{"\ud83d":"\udc00"}"#, "1e999"] {
        assert!(counts_with(text));
    }
}

#[test]
fn names_and_figures_are_read_however_they_are_spelt() {
    let line = response(1, 50).to_string();
    for (plain, other) in [("\"usage\"", r#" "\u0075sage" "#), (":50", ": 5.0e1"), ("Z", r"\u005a")]
    {
        assert_eq!(billed(&[line.replace(plain, other)]), [(1, 50)]);
    }
    let twice = line.replace(":50", ":50,\"input_tokens\":0");
    assert_eq!(whole(&twice).newest_lost, Some(1));
}

#[test]
fn a_new_kind_of_line_that_only_names_tokens_is_no_response() {
    let request = json!({ "type": "api-request", "requestId": "r", "max_tokens": 5 });
    assert_eq!(whole(&session("a", &[response(1, 5), request])).unreadable, []);
}

#[test]
fn totals_replace_a_compactions_estimate_up_or_down() {
    let run = [totals(0), response(1, 100), compaction(2, 100, 20), prompt(3)];
    assert_eq!(billed_in(&run), [(1, 100), (2, 120)]);
    for used in [50, 500] {
        let ended = [&run[..], &[totals(100 + used), prompt(8), compaction(9, 30, 0)]].concat();
        assert_eq!(billed_in(&ended), [(1, 100), (3, used), (9, 30)]);
    }
}

#[test]
fn totals_never_lower_the_lines_or_repeat_them_under_another_name() {
    assert_eq!(billed_in(&[response(1, 100), totals(60)]), [(1, 100)]);
    let models = json!({ "alias": { "inputTokens": 130, "outputTokens": 0 } });
    let lines = [response(1, 100), with(totals(0), json!({ "modelUsage": models }))];
    assert_eq!(billed_in(&lines), [(1, 30), (1, 100)]);
    let parts = [whole(&session("a", &lines)).findings];
    let bill = Bill::of(&parts);
    assert_eq!(
        (&bill.items[1].source, &*bill.items[1].requests[0].model),
        (&Source::Remainder, "alias")
    );
}

#[test]
fn totals_include_subagents_even_after_the_sessions_last_line() {
    let main = session("a", &[response(1, 100), totals(170), prompt(5), response(6, 9)]);
    let subagent = session("a", &[sidechain(response(2, 50)), sidechain(response(7, 8))]);
    assert_eq!(billed(&[main, subagent]), [(1, 20), (1, 100), (2, 50), (6, 9), (7, 8)]);
}

#[test]
fn a_resume_goes_on_from_the_last_totals_or_from_zero() {
    let first = [totals(0), response(1, 100), totals(130), prompt(2), response(3, 10)];
    let expected = [(1, 30), (1, 100), (3, 5), (3, 10)];
    assert_eq!(billed_in(&[&first[..], &[totals(145), totals(145)]].concat()), expected);
    let anew = with(totals(15), json!({ "startTime": TEN + 120_000 }));
    assert_eq!(billed_in(&[&first[..], &[anew]].concat()), expected);
}

#[test]
fn a_killed_runs_responses_are_not_in_the_next_totals() {
    let mut stand_in = response(5, 0);
    stand_in["message"]["model"] = json!("<synthetic>");
    let end = with(totals(40), json!({ "totalDuration": 90_000 }));
    let lines = [totals(0), response(1, 100), stand_in, response(6, 10), end];
    assert_eq!(billed_in(&lines), [(1, 100), (6, 10), (6, 30)]);
}

#[test]
fn a_fork_does_not_count_what_it_inherits() {
    let lines = [totals(0), response(1, 100), totals(130)];
    let parent = session("a", &[&lines[..], &[response(8, 1), totals(131)]].concat());
    let queued = json!({ "type": "queue-operation", "timestamp": time(4) });
    for start in [
        vec![queued.clone(), totals(130), response(1, 100)],
        vec![totals(130), response(1, 100)],
        // Its opening totals were written late, are missing, or were copied with the rest.
        vec![queued.clone(), totals(135), response(1, 100)],
        vec![response(1, 100)],
        lines.to_vec(),
    ] {
        let fork = session("b", &[&start[..], &[response(5, 10), totals(145)]].concat());
        let expected = [(1, 30), (1, 100), (5, 5), (5, 10), (8, 1)];
        assert_eq!(billed(&[parent.clone(), fork]), expected, "{start:?}");
    }
    let orphan = [queued, totals(130), response(1, 100), response(5, 10), totals(145)];
    assert_eq!(billed_in(&orphan), [(1, 100), (5, 5), (5, 10)]);
}

#[test]
fn sessions_with_equal_totals_are_not_each_others_forks() {
    let [a, b] = [("a", 1), ("b", 2)].map(|(id, at)| session(id, &[response(at, 10), totals(15)]));
    assert_eq!(billed(&[a, b]), [(1, 5), (1, 10), (2, 5), (2, 10)]);
}

#[test]
fn a_changed_byte_in_stored_findings_is_noticed() {
    let bytes = whole(&session("a", &[response(1, 100), totals(130)])).findings.to_bytes();
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 1;
        assert!(Findings::from_bytes(&changed).is_err());
    }
}
