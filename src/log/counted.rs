//! What a mirror answers, and when it has too little of the log to answer.

use super::Mirror;
use crate::input::error::{Code, Error};
use crate::quota::count::Count;
use crate::quota::question::{Question, Records, Span};

/// A mirror, as the records of a question.
#[derive(Debug)]
pub struct Counted<'a, Fault> {
    mirror: &'a mut Mirror<Fault>,
    with_holds: bool,
}

impl<Fault: From<Error> + Clone> Records for Counted<'_, Fault> {
    type Error = Fault;

    fn count(self, question: &Question<'_>) -> Result<Vec<Count>, Fault> {
        question.spans.iter().try_for_each(|span| self.mirror.check_is_whole(span))?;
        let mut counts = self.mirror.ledger.count(question)?;
        if self.with_holds {
            self.mirror.holds.add_to(&mut counts, question)?;
        }
        Ok(counts)
    }
}

impl<Fault: From<Error> + Clone> Mirror<Fault> {
    /// What a question counts: with the open holds, or without.
    pub fn counting(&mut self, with_holds: bool) -> Counted<'_, Fault> {
        Counted { mirror: self, with_holds }
    }

    fn check_is_whole(&self, span: &Span<'_>) -> Result<(), Error> {
        let (range, quota) = (span.range(), || span.quota.path());
        let (code, problem) = match self.open_losses().find(|&(_, &at)| range.start <= at) {
            _ if range.is_empty() => return Ok(()),
            Some((_, at)) => (
                Code::StoreLost,
                format!(
                    "has lost usage from up to {at}, which {} counts. Wait for its next window, \
                     reset it, or call acceptLoss() to go on with what is left",
                    quota()
                ),
            ),
            None if range.start < self.whole_from && self.kept_from < self.whole_from => (
                Code::TooLarge,
                format!(
                    "has more usage than a process can keep, so {} cannot count any from before {}. \
                     Wait for its next window or reset it, and spread the usage over several names",
                    quota(),
                    self.whole_from
                ),
            ),
            None if range.start < self.kept_from => (
                Code::BadRecords,
                format!(
                    "keeps usage only from {}, and {} is asked about from {}",
                    self.kept_from,
                    quota(),
                    range.start
                ),
            ),
            None => return Ok(()),
        };
        Err(Error::new(code, "the store", problem))
    }
}
