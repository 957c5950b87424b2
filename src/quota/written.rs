//! A quota as the organization document has it, before any check.

use serde::{Deserialize, Serialize};

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::text::Step;

/// Which level of the document a quota stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// A daily quota that is named for its account.
    Account,
    /// A daily quota that is named for one of an agent's model keys.
    Key,
    /// Any quota, under a name of its own.
    Budget,
}

impl Scope {
    /// The fields of a leaf, in the order in which a new one is written.
    pub(crate) fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Account | Self::Key => &["limit", "since", "reset", "timeZone"],
            Self::Budget => &[
                "account", "key", "per", "on", "unit", "limit", "warnAt", "reset", "timeZone",
                "since", "grant",
            ],
        }
    }

    /// Where the leaf for `id` stands in the document.
    #[cold]
    #[inline(never)]
    pub(crate) fn path(self, id: &str) -> String {
        let level = match self {
            Self::Account => "tokens.daily",
            Self::Key => "tokens.keys",
            Self::Budget => "budgets",
        };
        format!("launch.limits.{level}{}", Step(id))
    }
}

/// A quota's place in the document, and whatever stands there.
#[derive(Clone, Debug)]
pub struct Written {
    /// Its level.
    pub scope: Scope,
    /// Its name in that level.
    pub id: String,
    /// An object of its fields, if all is well.
    pub leaf: Given,
}

impl Written {
    /// From its three parts. The leaf may be a `serde_json::Value`.
    pub fn new(scope: Scope, id: &str, leaf: impl Into<Given>) -> Self {
        Self { scope, id: id.to_owned(), leaf: leaf.into() }
    }

    pub(crate) fn path(&self) -> String {
        self.scope.path(&self.id)
    }

    pub(crate) fn check_is_object(&self) -> Result<(), Error> {
        let Given::Object(_) = self.leaf else {
            let expected = match self.scope {
                Scope::Budget => "an object with per, unit, limit, reset and timeZone",
                _ => "an object with limit, since, reset and timeZone",
            };
            return Err(Error::unexpected(Code::BadLeaf, &self.path(), &self.leaf, expected));
        };
        Ok(())
    }

    /// A budget has no other fields. A daily quota may have the operator's own, such as a note,
    /// but none that would have it mean another window or unit.
    pub(crate) fn check_other_fields(&self) -> Result<(), Error> {
        for (name, value) in self.leaf.fields() {
            if self.scope == Scope::Budget && !self.scope.fields().contains(&name.as_str()) {
                return Err(self.unknown_field(name, self.scope.fields()));
            }
            let meanings: &[&str] = match name.to_ascii_lowercase().as_str() {
                _ if self.scope == Scope::Budget
                    || matches!(value, Given::Missing | Given::Null) =>
                {
                    continue;
                }
                "per" | "period" | "window" => &["day", "daily", "1d"],
                "unit" | "currency" => &["tokens", "token"],
                _ => continue,
            };
            if !value
                .text()
                .is_some_and(|text| meanings.iter().any(|it| it.eq_ignore_ascii_case(text)))
            {
                let expected = "none, since this quota counts tokens by the day. Any other is a budget, under launch.limits.budgets";
                return Err(self.unexpected(name, Code::BadLeaf, expected));
            }
        }
        Ok(())
    }

    /// Reads one field, or says what was expected of it.
    pub(crate) fn read<T>(
        &self,
        field: &str,
        read: impl FnOnce(&Given) -> Option<T>,
        code: Code,
        expected: &str,
    ) -> Result<T, Error> {
        read(self.leaf.field(field)).ok_or_else(|| self.unexpected(field, code, expected))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn unexpected(&self, field: &str, code: Code, expected: &str) -> Error {
        let path = format!("{}{}", self.path(), Step(field));
        Error::unexpected(code, &path, self.leaf.field(field), expected)
    }

    pub(crate) fn unknown_field(&self, field: &str, known: &[&str]) -> Error {
        Error::unknown_field(Code::BadLeaf, &self.path(), field, known)
    }

    pub(crate) fn second_quota(&self) -> Error {
        let problem = "is a second quota for one id, expected one (key ids ignore letter case)";
        Error::new(Code::BadLeaf, self.path(), problem)
    }
}
