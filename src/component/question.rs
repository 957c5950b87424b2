//! A question, from whichever interface, checked and put to the core.

use serde::Deserialize;
use serde::de::value::StrDeserializer;

use crate::{
    Code, Day, Entry, Error, Given, Instant, Quotas, Records, Scope, Subject, Terms, Written,
    check_days,
};

const FIELDS: [&str; 6] = ["quotas", "lineages", "subject", "now", "until", "days"];

pub(super) struct Question {
    given: Given,
    pub quotas: Quotas,
    pub terms: Terms,
}

impl Question {
    /// `given` has the fields that `limits.wit` lists.
    pub fn check(given: Given) -> Result<Self, Error> {
        if let Some((name, _)) = given.fields().iter().find(|(name, _)| !FIELDS.contains(&&**name))
        {
            return Err(Error::unknown_field(Code::BadSettings, "question", name, &FIELDS));
        }
        let quotas = items(given.field("quotas"), Code::BadSettings, "quotas")?;
        let quotas: Vec<_> = quotas.iter().enumerate().map(written).collect::<Result<_, _>>()?;
        // Lineages are read only if a quota needs them, so their shape matters only then.
        let quotas = match lineages(given.field("lineages")) {
            Ok(lineages) => Quotas::check(&quotas, Some(&lineages))?,
            Err(shape) => Quotas::check(&quotas, None)
                .map_err(|error| if error.code == shape.code { shape } else { error })?,
        };
        let moment = |name| Instant::check_clock(given.field(name), name);
        let until = (*given.field("until") != Given::Missing).then(|| moment("until"));
        let terms = Terms { until: until.transpose()?, ..moment("now")?.into() };
        Ok(Self { given, quotas, terms })
    }

    pub fn refusal(
        &self,
        records: impl Records<Error = Error>,
    ) -> Result<Option<Entry<'_>>, Error> {
        self.quotas.may_launch(&self.subject()?, records, self.terms)
    }

    pub fn report(&self, records: impl Records<Error = Error>) -> Result<Vec<Entry<'_>>, Error> {
        let subject = (*self.given.field("subject") != Given::Missing).then(|| self.subject());
        self.quotas.report(subject.transpose()?.as_ref(), records, self.terms)
    }

    pub fn history(&self, records: impl Records<Error = Error>) -> Result<Vec<Vec<Day>>, Error> {
        self.quotas.history(check_days(self.given.field("days"))?, records, self.terms)
    }

    fn subject(&self) -> Result<Subject, Error> {
        Subject::read(self.given.field("subject"))
    }
}

fn items<'a>(list: &'a Given, code: Code, path: &str) -> Result<&'a [Given], Error> {
    match list {
        Given::List(items) => Ok(items),
        _ => Err(Error::unexpected(code, path, list, "an array")),
    }
}

fn written((index, quota): (usize, &Given)) -> Result<Written, Error> {
    let bad = |field, expected| {
        let path = format!("quotas[{index}].{field}");
        Error::unexpected(Code::BadSettings, &path, quota.field(field), expected)
    };
    let scope = StrDeserializer::<serde::de::value::Error>::new(
        quota.field("scope").text().unwrap_or_default(),
    );
    let scope =
        Scope::deserialize(scope).map_err(|_| bad("scope", r#""account", "key" or "budget""#))?;
    let id = quota.field("id").text().ok_or_else(|| bad("id", "a string"))?;
    Ok(Written::new(scope, id, quota.field("leaf").clone()))
}

fn lineages(given: &Given) -> Result<Vec<Vec<Given>>, Error> {
    let agents = items(given, Code::BadLineages, "lineages")?.iter().enumerate();
    let ids = |(index, ids)| items(ids, Code::BadLineages, &format!("lineages[{index}]"));
    agents.map(|agent| ids(agent).map(<[_]>::to_vec)).collect()
}
