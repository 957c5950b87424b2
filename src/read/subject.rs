//! A launch, from a host that passes it whole.

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::quota::owner::Subject;
use crate::usage::field::Field;

impl Subject {
    /// Checks an object. As in a record, a name such as `keyId` must not stand for a missing field.
    pub fn read(subject: &Given) -> Result<Self, Error> {
        let Given::Object(fields) = subject else {
            return Err(Error::unexpected(Code::BadSubject, "subject", subject, "an object"));
        };
        let [account, key] = [Field::Account, Field::ModelKeyId].map(|field| {
            let mut others = fields.iter().filter(|(_, value)| *value != Given::Null);
            let stand_in = others.find(|(name, _)| Field::meant_by(name) == Some(field));
            match (subject.field(field.name().unwrap_or_default()), stand_in) {
                (Given::Missing, Some((name, _))) => Given::Other(Field::stood_in_for(name)),
                (value, _) => value.clone(),
            }
        });
        Self::check(account, &key)
    }
}
