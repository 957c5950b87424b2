//! What each whole record of a file adds to the findings.

use super::amounts::{Request, UNKNOWN_MODEL, total};
use super::cursor::Cursor;
use super::findings::{CostState, Findings, Kind, Place, Sighting};
use super::line::Line;
use super::skim::seems_billed;
use super::stored::{key, key_of_numbers};
use super::usage::name;
use crate::input::json::Json;
use crate::time::instant::Instant;

/// The record has usage, and some part of it makes no sense.
struct Senseless;

impl Cursor {
    /// Takes a whole record, which was parsed from `text`.
    pub(super) fn take(&mut self, line: &Line<'_>, text: &[u8], to: &mut Findings) {
        let at = line.at();
        if let Some(at) = at {
            self.pass_time(at, to);
        }
        if let Some(session) = name(&line.session_id) {
            self.session = key(0, session);
        }
        if line.is("cost-state") {
            if self.take_state(line).is_err() {
                self.lose(self.at, false);
            }
        } else if line.subtype.text() == Some("compact_boundary") {
            if self.take_compaction(line, at, to).is_none() {
                self.lose(at, false);
            }
        } else {
            let (line, kind) = match line.wrapped() {
                Some(wrapped) => (wrapped, Kind::Wrapped),
                None if line.is_sidechain == Json::Bool(true) => (line, Kind::Sidechain),
                None => (line, Kind::Main),
            };
            let at = if kind == Kind::Wrapped { line.at().or(at) } else { at };
            if self.take_response(line, kind, at, text, to).is_err() {
                self.lose(at, true);
            }
        }
    }

    fn take_response(
        &mut self,
        line: &Line<'_>,
        kind: Kind,
        at: Option<i64>,
        text: &[u8],
        findings: &mut Findings,
    ) -> Result<(), Senseless> {
        let message = line.message.object();
        let (usage, model) = match message.map(|message| (&message.usage, &message.model)) {
            Some((Json::Object(usage), model)) => (usage, name(model).unwrap_or(UNKNOWN_MODEL)),
            Some((Json::Missing | Json::Null, _)) | None if !seems_billed(line, text) => {
                return Ok(());
            }
            _ => return Err(Senseless),
        };
        let (at, requests) = at.zip(usage.requests(model)).ok_or(Senseless)?;
        if requests.is_empty() {
            // Claude Code answers for the model when it finds a turn that was broken off.
            self.is_interrupted |= model == "<synthetic>";
            return Ok(());
        }
        if self.model.as_deref() != Some(model) {
            self.model = Some(model.into());
        }
        self.newest_lost = None;
        let sighting = self.sighting(line, kind, at, requests, usage.inputs());
        findings.push(sighting);
        Ok(())
    }

    fn take_compaction(
        &mut self,
        line: &Line<'_>,
        at: Option<i64>,
        to: &mut Findings,
    ) -> Option<()> {
        let (at, amounts) = at.zip(line.compaction())?;
        let model = self.model.clone().unwrap_or_else(|| UNKNOWN_MODEL.into());
        let requests = vec![Request { model, is_fast: false, amounts }];
        to.push(self.sighting(line, Kind::Compaction, at, requests, [amounts.tokens(), 0, 0]));
        Some(())
    }

    fn take_state(&mut self, line: &Line<'_>) -> Result<(), Senseless> {
        let (models, nanodollars) = line.totals().ok_or(Senseless)?;
        let start = line.start_time.digits().and_then(|ms| Instant::from_millis(ms as f64));
        let state = CostState {
            session: self.session,
            at: self.at,
            states_before: self.states,
            start: start.map(Instant::millis),
            duration: line.total_duration.digits().unwrap_or(0),
            models,
            nanodollars,
            is_opening: self.states == 0 && self.model.is_none(),
            follows_interruption: std::mem::take(&mut self.is_interrupted),
            until: None,
        };
        self.states += 1;
        self.waiting.push(state);
        Ok(())
    }

    fn sighting(
        &mut self,
        line: &Line<'_>,
        kind: Kind,
        at: i64,
        requests: Vec<Request>,
        inputs: [u64; 3],
    ) -> Sighting {
        let (id, uuid) = (line.id(), name(&line.uuid));
        let request = name(&line.request_id).or(name(&line.request_ref));
        let message = key(0, id.unwrap_or_default());
        let inputs = key_of_numbers(message, inputs);
        let call = match (request, id, uuid) {
            (Some(request), ..) => key(message, request),
            // Lines with a `uuid` that differs are no copies, so another session's are not the same.
            (None, Some(_), _) => {
                key_of_numbers(inputs, [self.prompt.or(uuid.and(Some(self.session))).unwrap_or(0)])
            }
            (None, None, Some(uuid)) => key(inputs, uuid),
            (None, None, None) => {
                let (last, before) = self.nameless;
                self.nameless = (at, if at == last { before + 1 } else { 0 });
                let tokens = total(&requests).tokens();
                key_of_numbers(inputs, [at.cast_unsigned(), self.nameless.1, tokens])
            }
        };
        let has_request_id = name(&line.request_id).is_some();
        Sighting {
            place: Place { session: self.session, at, states_before: self.states },
            kind,
            id: id.map(Into::into),
            requests,
            inputs: if id.is_some() { inputs } else { call },
            call,
            line: uuid.map(|uuid| key(message, uuid)),
            has_request_id,
            has_own_prompt: !has_request_id && self.prompt.is_some(),
        }
    }
}
