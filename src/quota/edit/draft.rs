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
    pub fn change(&mut self, change: &Written) -> Result<(), Error> {
        if change.leaf == Given::Null {
            self.is_removed = true;
            return Ok(());
        }
        change.check_is_object()?;
        for (name, value) in change.leaf.fields() {
            match change.scope.fields().iter().find(|&field| field == name) {
                Some(_) if *value == Given::Missing => {}
                Some(&"since") => {
                    let problem =
                        "is in the changes, and only the writer sets it (a reset sets now)";
                    return Err(Error::new(Code::SinceRefused, change.path() + ".since", problem));
                }
                Some(field) => self.set(field, value.clone()),
                // A misspelt field would leave the quota as it was, and seem to have changed it.
                None => return Err(change.unknown_field(name)),
            }
        }
        Ok(())
    }

    pub fn count_since(&mut self, since: Instant) {
        self.set("since", Given::Text(since.to_string()));
    }

    pub fn check(&self) -> Result<Quota, Error> {
        Quota::check(&self.written)
    }

    pub fn into_edit(self) -> Edit {
        let Written { scope, id, leaf } = self.written;
        let touched = scope.fields().iter().filter(|field| self.touched.contains(field));
        let fields = touched.map(|&field| (field, leaf.field(field).clone())).collect();
        Edit { scope, id, base: self.base, fields: (!self.is_removed).then_some(fields) }
    }

    fn set(&mut self, field: &'static str, value: Given) {
        let mut fields = self.written.leaf.fields().to_vec();
        fields.retain(|(name, _)| name != field);
        fields.push((field.to_owned(), value));
        self.written.leaf = Given::Object(fields);
        self.touched.push(field);
    }
}
