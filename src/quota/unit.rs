//! What a quota counts in. Every amount is a whole number: of tokens, or of billionths of a dollar.

use crate::input::given::{A_WHOLE_NUMBER, Given, MAX_SAFE_INTEGER};

/// Billionths in a dollar.
pub(crate) const DOLLAR: u64 = 1_000_000_000;
const MOST_DOLLARS: f64 = 1e9;

/// Tokens, or US dollars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The sum of a record's four amounts.
    Tokens,
    /// A record's `cost`, in billionths of a dollar.
    Usd,
}

impl Unit {
    pub(crate) fn read(given: &Given) -> Option<Self> {
        match given.text()? {
            "tokens" => Some(Self::Tokens),
            "usd" => Some(Self::Usd),
            _ => None,
        }
    }

    /// A limit or a top-up, as the document has it.
    pub(crate) fn amount(self, given: &Given) -> Option<u128> {
        let (Self::Usd, &Given::Number(dollars)) = (self, given) else {
            return given.whole().map(u128::from);
        };
        let millionths = (billionths(dollars)? + 500) / 1000;
        (millionths as f64 / 1e6 == dollars).then_some(u128::from(millionths) * 1000)
    }

    pub(crate) fn expected(self) -> &'static str {
        match self {
            Self::Tokens => A_WHOLE_NUMBER,
            Self::Usd => "dollars from 0 to 1000000000, with at most 6 decimals",
        }
    }

    /// An amount in tokens or dollars. `None` for more tokens than a float holds exactly.
    pub fn number(self, amount: u128) -> Option<f64> {
        match (self, u64::try_from(amount)) {
            (Self::Tokens, Ok(tokens @ ..=MAX_SAFE_INTEGER)) => Some(tokens as f64),
            (Self::Tokens, _) => None,
            // Past 2^53 billionths, only millionths can still be divided with a single rounding.
            (Self::Usd, Ok(exact @ ..=MAX_SAFE_INTEGER)) => Some(exact as f64 / 1e9),
            (Self::Usd, _) => Some((amount / 1000) as f64 / 1e6),
        }
    }
}

/// Dollars to the nearest billionth, if they are from 0 to a billion.
#[inline(always)]
pub(crate) fn billionths(dollars: f64) -> Option<u64> {
    let whole = dollars.trunc();
    let is_valid = (0.0..=MOST_DOLLARS).contains(&dollars);
    is_valid.then(|| whole as u64 * DOLLAR + ((dollars - whole) * 1e9 + 0.5) as u64)
}
