//! A line's usage figures, as the requests that were billed.

use super::amounts::{Amounts, Request, total};
use crate::input::given::MAX_SAFE_INTEGER;
use crate::input::json::Json;
use crate::input::limits;
use crate::read::picker::{Members, Picker};

/// A response's usage, or that of one of its iterations.
#[derive(Default)]
pub(super) struct Usage<'a> {
    input_tokens: Json<'a>,
    output_tokens: Json<'a>,
    cache_creation_input_tokens: Json<'a>,
    cache_read_input_tokens: Json<'a>,
    cache_creation: Json<'a, CacheWrites<'a>>,
    server_tool_use: Json<'a, Tools<'a>>,
    iterations: Option<Vec<Usage<'a>>>,
    speed: Json<'a>,
    model: Json<'a>,
    r#type: Json<'a>,
}

#[derive(Default)]
struct CacheWrites<'a> {
    ephemeral_5m_input_tokens: Json<'a>,
    ephemeral_1h_input_tokens: Json<'a>,
}

#[derive(Default)]
struct Tools<'a> {
    web_search_requests: Json<'a>,
}

/// One model's running totals in a `cost-state` line.
#[derive(Default)]
pub(super) struct ModelTotals<'a> {
    input_tokens: Json<'a>,
    output_tokens: Json<'a>,
    cache_creation_input_tokens: Json<'a>,
    cache_read_input_tokens: Json<'a>,
    cache_creation_ephemeral_1h_input_tokens: Json<'a>,
    web_search_requests: Json<'a>,
    pub cost: Json<'a>,
}

impl<'a> Members<'a> for Usage<'a> {
    fn take(&mut self, name: &[u8], picker: &mut Picker<'a>) -> Option<()> {
        match name {
            b"input_tokens" => picker.value(&mut self.input_tokens),
            b"output_tokens" => picker.value(&mut self.output_tokens),
            b"cache_creation_input_tokens" => picker.value(&mut self.cache_creation_input_tokens),
            b"cache_read_input_tokens" => picker.value(&mut self.cache_read_input_tokens),
            b"cache_creation" => picker.value(&mut self.cache_creation),
            b"server_tool_use" => picker.value(&mut self.server_tool_use),
            b"speed" => picker.value(&mut self.speed),
            b"model" => picker.value(&mut self.model),
            b"type" => picker.value(&mut self.r#type),
            b"iterations" => picker.objects(&mut self.iterations),
            _ => picker.skip(),
        }
    }
}

impl<'a> Members<'a> for CacheWrites<'a> {
    fn take(&mut self, name: &[u8], picker: &mut Picker<'a>) -> Option<()> {
        match name {
            b"ephemeral_5m_input_tokens" => picker.value(&mut self.ephemeral_5m_input_tokens),
            b"ephemeral_1h_input_tokens" => picker.value(&mut self.ephemeral_1h_input_tokens),
            _ => picker.skip(),
        }
    }
}

impl<'a> Members<'a> for Tools<'a> {
    fn take(&mut self, name: &[u8], picker: &mut Picker<'a>) -> Option<()> {
        match name {
            b"web_search_requests" => picker.value(&mut self.web_search_requests),
            _ => picker.skip(),
        }
    }
}

impl<'a> Members<'a> for ModelTotals<'a> {
    fn take(&mut self, name: &[u8], picker: &mut Picker<'a>) -> Option<()> {
        match name {
            b"inputTokens" => picker.value(&mut self.input_tokens),
            b"outputTokens" => picker.value(&mut self.output_tokens),
            b"cacheCreationInputTokens" => picker.value(&mut self.cache_creation_input_tokens),
            b"cacheReadInputTokens" => picker.value(&mut self.cache_read_input_tokens),
            b"cacheCreationEphemeral1hInputTokens" => {
                picker.value(&mut self.cache_creation_ephemeral_1h_input_tokens)
            }
            b"webSearchRequests" => picker.value(&mut self.web_search_requests),
            b"costUSD" => picker.value(&mut self.cost),
            _ => picker.skip(),
        }
    }
}

impl Usage<'_> {
    /// The larger of the top level, with the iterations that it never includes, and all the
    /// iterations. `None` if some figure makes no sense.
    pub fn requests(&self, model: &str) -> Option<Vec<Request>> {
        let is_fast = self.speed.text() == Some("fast");
        let request = |usage: &Self| {
            let model = name(&usage.model).unwrap_or(model).into();
            Some(Request { model, is_fast, amounts: usage.amounts()? })
        };
        if self.input_tokens.is_absent() || self.output_tokens.is_absent() {
            return None;
        }
        let top = request(self)?;
        let (mut requests, mut turns) = (Vec::with_capacity(1), Vec::new());
        for iteration in self.iterations.iter().flatten() {
            let is_apart =
                matches!(iteration.r#type.text(), Some("advisor_message" | "compaction"));
            if is_apart { &mut requests } else { &mut turns }.push(request(iteration)?);
        }
        if turns.is_empty() || total(&turns).tokens() < top.amounts.tokens() {
            requests.push(top);
        } else {
            share_surcharges(top.amounts, &mut turns);
            requests.append(&mut turns);
        }
        requests.retain(|request| !request.amounts.is_zero());
        total(&requests).0.iter().all(|&sum| sum <= MAX_SAFE_INTEGER).then_some(requests)
    }

    pub fn inputs(&self) -> [u64; 3] {
        [&self.input_tokens, &self.cache_creation_input_tokens, &self.cache_read_input_tokens]
            .map(|amount| count(amount).unwrap_or(0))
    }

    fn amounts(&self) -> Option<Amounts> {
        let (short, hour) = match self.cache_creation.object() {
            Some(kept) => {
                (count(&kept.ephemeral_5m_input_tokens)?, count(&kept.ephemeral_1h_input_tokens)?)
            }
            None => (0, 0),
        };
        let tools = self.server_tool_use.object();
        Some(Amounts([
            count(&self.input_tokens)?,
            count(&self.output_tokens)?,
            count(&self.cache_creation_input_tokens)?.max(short + hour),
            count(&self.cache_read_input_tokens)?,
            hour,
            tools.map_or(Some(0), |tools| count(&tools.web_search_requests))?,
        ]))
    }
}

/// Only the top level is sure to tell of searches and of cache writes that are kept for an hour.
fn share_surcharges(top: Amounts, turns: &mut [Request]) {
    let [.., mut hour_left, mut searches_left] = top.beyond(total(&*turns)).0;
    for Request { amounts: Amounts([_, _, writes, _, hour, searches]), .. } in turns {
        let share = hour_left.min(*writes - *hour);
        (*hour, hour_left) = (*hour + share, hour_left - share);
        (*searches, searches_left) = (*searches + searches_left, 0);
    }
}

impl ModelTotals<'_> {
    pub fn amounts(&self) -> Option<Amounts> {
        Some(Amounts([
            self.input_tokens.digits()?,
            self.output_tokens.digits()?,
            count(&self.cache_creation_input_tokens)?,
            count(&self.cache_read_input_tokens)?,
            count(&self.cache_creation_ephemeral_1h_input_tokens)?,
            count(&self.web_search_requests)?,
        ]))
    }
}

/// An absent figure is zero.
pub(super) fn count(amount: &Json<'_>) -> Option<u64> {
    if amount.is_absent() { Some(0) } else { amount.digits() }
}

pub(super) fn name<'a>(field: &'a Json<'_>) -> Option<&'a str> {
    field.text().filter(|name| !name.is_empty() && !limits::name_is_too_long(name))
}
