//! The adapter behind the WebAssembly component. It converts and calls, and holds no rule.

mod answers;
mod convert;
mod ledger;

use self::bindings::exports::daily_quota::limit_check::{check as wit, ledgers};
use crate::{Count, Error, Question, Quotas};

#[allow(unsafe_code, clippy::restriction, reason = "generated code")]
mod bindings {
    wit_bindgen::generate!({ path: "src/component" });

    use super::Component;
    export!(Component);
}

struct Component;

impl wit::Guest for Component {
    fn may_launch(
        input: wit::Question,
        subject: wit::Subject,
    ) -> Result<Option<wit::Refusal>, wit::Error> {
        answers::refusal(&input, subject, counting(&input.records))
    }

    fn must_stop(
        input: wit::Question,
        subject: wit::Subject,
    ) -> Result<Option<wit::Refusal>, wit::Error> {
        Self::may_launch(input, subject)
    }

    fn report(
        input: wit::Question,
        subject: Option<wit::Subject>,
    ) -> Result<Vec<wit::Entry>, wit::Error> {
        answers::report(&input, subject, counting(&input.records))
    }
}

impl ledgers::Guest for Component {
    type Ledger = ledger::Book;
}

/// Gives a question's counts, from wherever the records are.
trait Counter: FnOnce(&Quotas, &Question) -> Result<Vec<Count>, Error> {}

impl<F: FnOnce(&Quotas, &Question) -> Result<Vec<Count>, Error>> Counter for F {}

fn counting(records: &[wit::UsageRecord]) -> impl Counter {
    |quotas: &Quotas, question: &Question| {
        question.count(quotas, records.iter().map(convert::record))
    }
}
