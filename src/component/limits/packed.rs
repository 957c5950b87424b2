//! Packed records, one at a time as the core takes any others.

use std::borrow::Borrow;
use std::cell::{RefCell, RefMut};

use super::records::read_array;
use super::wit;
use crate::{Code, Error, Json, RawRecord};

/// Packed records whose parts fit together.
pub(super) struct Packed<'a> {
    labels: Vec<RefCell<RawRecord<'a>>>,
    times: Vec<&'a str>,
    rows: &'a [[f64; 6]],
}

/// A label that is filled in as one record, since a copy for each would take longer than its count.
/// It must be dropped before the next.
pub(super) struct Filled<'p, 'a>(RefMut<'p, RawRecord<'a>>);

impl<'a> Borrow<RawRecord<'a>> for Filled<'_, 'a> {
    fn borrow(&self) -> &RawRecord<'a> {
        &self.0
    }
}

impl<'a> Packed<'a> {
    pub fn read(wit::Packed { labels, times, numbers }: &'a wit::Packed) -> Result<Self, Error> {
        let labels = read_array(labels, "records.labels")?;
        let times = if times.is_empty() && numbers.is_empty() { Vec::new() } else { lines(times) };
        let bad = |problem| Err(Error::new(Code::BadRecords, "records.numbers", problem));
        if numbers.len() != times.len() * 6 {
            let (numbers, times) = (numbers.len(), times.len());
            return bad(format!("has {numbers} numbers, expected six for each of {times} times"));
        }
        let (rows, _) = numbers.as_chunks::<6>();
        let is_label = |index: f64| index as usize as f64 == index && index < labels.len() as f64;
        if let Some((row, [index, ..])) = (0..).zip(rows).find(|(_, row)| !is_label(row[0])) {
            return bad(format!("has {index} for record {row}, expected the index of a label"));
        }
        Ok(Self { labels: labels.into_iter().map(RefCell::new).collect(), times, rows })
    }

    pub fn records(&self) -> impl ExactSizeIterator<Item = Filled<'_, 'a>> {
        let number = |it: f64| if it.is_nan() { Json::Missing } else { Json::Number(it) };
        self.times.iter().zip(self.rows).map(move |(&at, row)| {
            let [label, input, output, cache_write, cache_read, cost] = *row;
            #[expect(clippy::indexing_slicing, reason = "`read` has checked each index")]
            let mut record = self.labels[label as usize].borrow_mut();
            record.at = Json::Text(at.into());
            record.input = number(input);
            record.output = number(output);
            record.cache_write = number(cache_write);
            record.cache_read = number(cache_read);
            record.cost = number(cost);
            Filled(record)
        })
    }
}

/// Most times are as long as the one before, and need no search. That is tried only where two valid
/// ones could not fit, so a line feed that is passed over is in a bad time anyway.
fn lines(text: &str) -> Vec<&str> {
    const SHORTEST: usize = "2026-01-01T00:00:00Z".len();
    let (mut lines, mut rest) = (Vec::<&str>::new(), Some(text));
    while let Some(text) = rest {
        let length = lines.last().map(|last| last.len()).filter(|&length| length <= 2 * SHORTEST);
        let split = length
            .and_then(|length| text.split_at_checked(length))
            .and_then(|(line, after)| Some((line, after.strip_prefix('\n')?)))
            .or_else(|| text.split_once('\n'));
        lines.push(split.map_or(text, |(line, _)| line));
        rest = split.map(|(_, after)| after);
    }
    lines
}
