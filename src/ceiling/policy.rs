//! A policy's checks. A key that is not known is an error, since a misspelt one would limit less.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Ceiling, Measure, Policy};
use crate::input::error::{Code, Error};
use crate::input::given::{A_WHOLE_NUMBER, Given};
use crate::input::json;
use crate::input::limits;
use crate::input::text::Step;
use crate::time::window::{Period, Schedule};

const POLICY_KEYS: [&str; 5] = ["name", "reset", "timeZone", "zoneLabel", "ceilings"];
const CEILING_KEYS: [&str; 10] =
    ["name", "limit", "counts", "per", "on", "tiers", "tools", "about", "unit", "stillWorks"];

impl Policy {
    /// Checks a policy that is given as JSON.
    pub fn parse(text: &str) -> Result<Self, Error> {
        limits::check("policy", text.len(), limits::POLICY_TEXT, "bytes")?;
        let value: Value = serde_json::from_str(text).map_err(|error| {
            Error::new(Code::BadPolicy, "policy", format!("is not JSON: {}", json::cause(&error)))
        })?;
        let root = Place { value: Some(&value), path: "policy".into() };
        root.object(&POLICY_KEYS)?;
        let name = root.field("name").text()?;
        let (reset, zone) = (root.field("reset").given(), root.field("timeZone").given());
        let schedule = Schedule::check(&reset, &zone, Code::BadPolicy, || "policy".into())?;
        let zone_label = root.field("zoneLabel").optional(Place::text)?;
        let zone_label = zone_label.unwrap_or_else(|| schedule.zone_label());

        let items = root.field("ceilings").items("a list of at least one ceiling")?;
        limits::check("policy.ceilings", items.len(), limits::CEILINGS, "ceilings")?;
        let mut ceilings: Vec<Ceiling> = Vec::new();
        for item in items {
            let ceiling = ceiling(&item, &schedule)?;
            if ceilings.iter().any(|other| other.name == ceiling.name) {
                return Err(item.field("name").unexpected("a name that no other ceiling has"));
            }
            ceilings.push(ceiling);
        }
        Ok(Self { name, ceilings, zone_label })
    }
}

fn ceiling(place: &Place<'_>, daily: &Schedule) -> Result<Ceiling, Error> {
    place.object(&CEILING_KEYS)?;
    let (per, on, counts) = (place.field("per"), place.field("on"), place.field("counts"));
    let per = per.value.map_or_else(|| "day".into(), |_| per.given());
    let period = Period::check(&per, &on.given(), Code::BadPolicy, || place.path.clone())?;
    let tools = |list: &Place<'_>| -> Result<Vec<String>, Error> {
        list.items("a list of at least one tool name")?.iter().map(Place::text).collect()
    };
    Ok(Ceiling {
        name: place.field("name").text()?,
        limit: place.field("limit").whole()?,
        tiers: place.field("tiers").optional(tiers)?.unwrap_or_default(),
        schedule: daily.clone().every(period),
        measure: match counts.value.and_then(Value::as_str) {
            Some("calls") => Measure::Calls,
            Some("writes") => Measure::Writes,
            Some("rows") => Measure::Rows,
            _ => return Err(counts.unexpected("\"calls\", \"writes\" or \"rows\"")),
        },
        tools: place.field("tools").optional(tools)?.unwrap_or_default(),
        about: place.field("about").optional(Place::text)?,
        unit: place.field("unit").optional(Place::text)?,
        still_works: place.field("stillWorks").optional(Place::text)?,
        last_reset: None.into(),
    })
}

fn tiers(place: &Place<'_>) -> Result<BTreeMap<String, u64>, Error> {
    let fields = place.value.and_then(Value::as_object);
    let mut tiers = BTreeMap::new();
    for tier in fields.ok_or_else(|| place.unexpected("an object of limits"))?.keys() {
        if limits::name_is_too_long(tier) {
            return Err(limits::long_name(&place.field(tier).path));
        }
        tiers.insert(tier.clone(), place.field(tier).whole()?);
    }
    Ok(tiers)
}

/// A value of the policy, and the path to it.
struct Place<'a> {
    value: Option<&'a Value>,
    path: String,
}

impl Place<'_> {
    fn field(&self, key: &str) -> Self {
        let value = self.value.and_then(|value| value.get(key));
        Self { value, path: format!("{}{}", self.path, Step(key)) }
    }

    fn object(&self, keys: &[&str]) -> Result<(), Error> {
        let fields = self.value.and_then(Value::as_object);
        let fields = fields.ok_or_else(|| self.unexpected("an object"))?;
        let Some(stray) = fields.keys().find(|key| !keys.contains(&key.as_str())) else {
            return Ok(());
        };
        let problem = format!("is not a known key, expected one of {}", keys.join(", "));
        Err(Error::new(Code::BadPolicy, self.field(stray).path, problem))
    }

    fn items(&self, expected: &str) -> Result<Vec<Self>, Error> {
        let items = self.value.and_then(Value::as_array).filter(|items| !items.is_empty());
        let item =
            |(index, item)| Self { value: Some(item), path: format!("{}[{index}]", self.path) };
        Ok(items.ok_or_else(|| self.unexpected(expected))?.iter().enumerate().map(item).collect())
    }

    fn text(&self) -> Result<String, Error> {
        match self.value.and_then(Value::as_str) {
            Some(text) if limits::name_is_too_long(text) => Err(limits::long_name(&self.path)),
            Some(text) if !text.is_empty() => Ok(text.to_owned()),
            _ => Err(self.unexpected("some text")),
        }
    }

    fn whole(&self) -> Result<u64, Error> {
        self.given().whole().ok_or_else(|| self.unexpected(A_WHOLE_NUMBER))
    }

    fn optional<T>(&self, read: impl Fn(&Self) -> Result<T, Error>) -> Result<Option<T>, Error> {
        self.value.map(|_| read(self)).transpose()
    }

    fn given(&self) -> Given {
        match self.value {
            None => Given::Missing,
            Some(Value::Null) => Given::Null,
            Some(Value::Bool(flag)) => Given::Other(flag.to_string()),
            Some(Value::Number(number)) => Given::Number(number.as_f64().unwrap_or(f64::NAN)),
            Some(Value::String(text)) => text.as_str().into(),
            Some(Value::Array(items)) => Given::Other(format!("a list of {}", items.len())),
            Some(Value::Object(_)) => Given::Other("an object".into()),
        }
    }

    fn unexpected(&self, expected: &str) -> Error {
        Error::unexpected(Code::BadPolicy, &self.path, &self.given(), expected)
    }
}
