//! One quota, as a write changes it.

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::quota::leaf::Quota;
use crate::quota::written::{Scope, Written};
use crate::time::instant::Instant;

/// What becomes of one quota.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// Its level.
    pub scope: Scope,
    /// Its id, as the document spells it.
    pub id: String,
    /// The position of the old leaf that it starts from, with any fields of the operator's own.
    pub base: Option<usize>,
    /// The fields to set, where `Missing` takes one away. `None` removes the quota.
    pub fields: Option<Vec<(&'static str, Given)>>,
}

#[derive(Clone, Debug)]
pub(super) struct Draft {
    /// The quota as it now stands.
    pub written: Written,
    pub base: Option<usize>,
    /// The fields that have been set.
    touched: Vec<&'static str>,
    /// Whether the old document has no quota of this id.
    pub is_new: bool,
    pub is_removed: bool,
    pub is_reset: bool,
}

impl Draft {
    pub fn new(written: Written, base: Option<usize>) -> Self {
        let is_new = base.is_none();
        Self { written, base, touched: Vec::new(), is_new, is_removed: false, is_reset: false }
    }

    /// Takes the fields that a caller may set. Null in place of them removes the quota.
    pub fn change(&mut self, change: &Written, now: Instant) -> Result<(), Error> {
        if change.leaf == Given::Null {
            self.is_removed = true;
            return Ok(());
        }
        change.check_is_object()?;
        let (before, is_budget) = (self.written.leaf.clone(), change.scope == Scope::Budget);
        for (name, value) in change.leaf.fields() {
            match (change.scope.fields().iter().find(|&field| field == name), value) {
                (Some(_), Given::Missing) => {}
                (Some(field), _) if is_the_writers(field) => {
                    let problem =
                        "is in the changes, and only the writer sets it, on a reset or a grant";
                    return Err(Error::new(
                        Code::SinceRefused,
                        format!("{}.{name}", change.path()),
                        problem,
                    ));
                }
                (Some(field), Given::Null) if is_budget => self.set(field, Given::Missing),
                (Some(field), _) => self.set(field, value.clone()),
                // A misspelt field would leave the quota as it was, and seem to have changed it.
                (None, _) => {
                    let mut settable = change.scope.fields().to_vec();
                    settable.retain(|field| !is_the_writers(field));
                    return Err(change.unknown_field(name, &settable));
                }
            }
        }
        if is_budget { self.follow_change(&before, &change.leaf, now) } else { Ok(()) }
    }

    /// Begins a quota that is new to its owner. A budget then counts the whole of its window.
    pub fn start(&mut self, now: Instant) {
        self.count_since(now);
        if self.written.scope == Scope::Budget {
            self.set("since", Given::Missing);
        }
    }

    /// A top-up goes with the count that it was made for.
    pub fn count_since(&mut self, since: Instant) {
        self.set("since", Given::Text(since.to_string()));
        if self.written.scope == Scope::Budget {
            self.set("grant", Given::Missing);
        }
    }

    pub fn check(&self) -> Result<Quota, Error> {
        let Written { scope, id, .. } = &self.written;
        if self.is_new && *scope == Scope::Account && id == "*" {
            let problem =
                "would limit only an account named \"*\". A budget with no owner covers them all";
            return Err(Error::new(Code::BadLeaf, self.written.path(), problem));
        }
        // A reset is a way out of trouble, so a field that it leaves alone does not stand in its way.
        let is_only_reset = self.is_reset && self.touched.iter().all(|field| is_the_writers(field));
        if is_only_reset {
            Quota::check_own_fields(&self.written)
        } else {
            Quota::check(&self.written)
        }
    }

    pub fn into_edit(self) -> Edit {
        let Written { scope, id, leaf } = self.written;
        let touched = scope.fields().iter().filter(|field| self.touched.contains(field));
        let fields = touched.map(|&field| (field, leaf.field(field).clone())).collect();
        Edit { scope, id, base: self.base, fields: (!self.is_removed).then_some(fields) }
    }

    pub fn set(&mut self, field: &'static str, value: Given) {
        let mut fields = self.written.leaf.fields().to_vec();
        fields.retain(|(name, _)| name != field);
        fields.push((field.to_owned(), value));
        self.written.leaf = Given::Object(fields);
        self.touched.push(field);
    }
}

/// Whether no change may set the field.
fn is_the_writers(field: &str) -> bool {
    matches!(field, "since" | "grant")
}
