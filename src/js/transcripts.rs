//! Claude Code's transcripts: scanning a file, and billing what was found.

use rustc_hash::FxHashMap;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::read::claude_code::{self, Bill, Cursor, Findings, Scanner, Source, Stored};

/// A hash as a JavaScript number holds it, and larger than any count.
fn shortened(hash: u64) -> f64 {
    (hash >> 16 | 1 << 48) as f64
}

/// Small values cross as JSON, which keeps this module small and quick to start.
fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Tells whether bytes are the same as before.
#[wasm_bindgen]
pub fn checksum(bytes: &[u8]) -> f64 {
    shortened(claude_code::checksum(bytes))
}

/// Refuses a read that gives too many records.
#[wasm_bindgen(js_name = checkRecords)]
pub fn check_records(count: usize) -> Result<(), JsValue> {
    Ok(crate::limits::check_records(count)?)
}

/// Both findings as one.
#[wasm_bindgen]
pub fn join(first: &[u8], second: &[u8]) -> Result<Vec<u8>, JsValue> {
    let mut findings = Findings::from_bytes(first)?;
    findings.join(Findings::from_bytes(second)?);
    Ok(findings.to_bytes())
}

/// Reads one transcript.
#[wasm_bindgen]
pub struct TranscriptScanner(Scanner);

/// What a scanner came to.
#[wasm_bindgen(getter_with_clone)]
pub struct Scanned {
    /// Empty if nothing was found.
    pub findings: Vec<u8>,
    /// Findings with none of these in common can be billed apart.
    pub links: Vec<f64>,
    /// Where to go on from.
    pub cursor: Vec<u8>,
    /// The bytes before the cursor.
    pub offset: f64,
    /// `[line, at, isNewest]` for each unreadable line, as JSON.
    pub unreadable: String,
    /// How many records all this may become.
    pub records: usize,
}

#[wasm_bindgen]
impl TranscriptScanner {
    /// Starts at a file's first byte, or at a cursor.
    #[wasm_bindgen(constructor)]
    pub fn new(name: String, cursor: Option<Vec<u8>>) -> Result<Self, JsValue> {
        Ok(Self(match cursor {
            Some(cursor) => Scanner::resume(name, Cursor::from_bytes(&cursor)?),
            None => Scanner::new(name),
        }))
    }

    /// Takes the file's next bytes.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), JsValue> {
        Ok(self.0.feed(bytes)?)
    }

    /// Ends the file.
    pub fn finish(self) -> Result<Scanned, JsValue> {
        let scan = self.0.finish()?;
        let lines =
            scan.unreadable.iter().map(|u| (u.line, u.at, Some(u.line) == scan.newest_lost));
        Ok(Scanned {
            findings: if scan.findings.is_empty() { Vec::new() } else { scan.findings.to_bytes() },
            links: scan.findings.links().into_iter().map(shortened).collect(),
            cursor: scan.cursor.to_bytes(),
            records: scan.findings.len() + scan.unreadable.len(),
            offset: scan.cursor.offset as f64,
            unreadable: json(&lines.collect::<Vec<_>>()),
        })
    }
}

/// Gathers findings, to bill them together.
#[wasm_bindgen]
#[derive(Default)]
pub struct Biller(Vec<Findings>);

/// A bill, as `pkg-template/transcripts/bill.ts` reads it.
#[wasm_bindgen(getter_with_clone)]
pub struct Billed {
    /// For each request: its item, time, part, source, model, whether it was fast, and six amounts.
    pub requests: Vec<f64>,
    /// `[models, ids, statements]`, as JSON.
    pub rest: String,
}

#[wasm_bindgen]
impl Biller {
    /// Starts with no findings.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next part.
    pub fn add(&mut self, findings: &[u8]) -> Result<(), JsValue> {
        self.0.push(Findings::from_bytes(findings)?);
        Ok(())
    }

    /// The bill, with each item's message id if `with_ids`.
    pub fn finish(self, with_ids: bool) -> Billed {
        let Bill { items, statements } = Bill::of(&self.0);
        let mut requests = Vec::with_capacity(12 * items.len());
        let (mut models, mut ids) = (Vec::new(), Vec::new());
        let mut numbers = FxHashMap::default();
        for (index, item) in items.iter().enumerate() {
            let (source, id) = match item.source {
                Source::Response(id) => (0.0, id),
                Source::Compaction => (1.0, None),
                Source::Remainder => (2.0, None),
            };
            ids.extend(with_ids.then_some(id));
            for request in item.requests.iter() {
                let model = *numbers.entry(&request.model).or_insert_with(|| {
                    models.push(&request.model);
                    models.len() - 1
                });
                requests.extend([index as f64, item.at as f64, item.part as f64, source]);
                requests.extend([model as f64, f64::from(request.is_fast)]);
                requests.extend(request.amounts.0.map(|amount| amount as f64));
            }
        }
        let statements: Vec<_> =
            statements.iter().map(|s| (s.at, s.part, &s.model, s.nanodollars, &s.items)).collect();
        Billed { requests, rest: json(&(models, ids, statements)) }
    }
}
