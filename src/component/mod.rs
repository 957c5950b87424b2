//! The adapter behind the WebAssembly component. It converts and calls, and holds no rule.

mod answers;
mod convert;
mod ledger;

use self::bindings::exports::daily_quota::limit_check::{check as wit, ledgers};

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
        answers::refusal(&input, subject, input.records.iter().map(convert::record))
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
        answers::report(&input, subject, input.records.iter().map(convert::record))
    }
}

impl ledgers::Guest for Component {
    type Ledger = ledger::Ledger;
}
