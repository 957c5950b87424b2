//! Picks a few members out of a JSON object, and passes over the rest.
//!
//! With serde_json a file of records takes a third longer. A transcript takes a tenth longer, with
//! sonic-rs too, as both stop at each escape in text that nobody needs. This checks the same
//! structure, but not what the escapes in such a text stand for.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::quoted::{Quoted, quoted};
use crate::input::json::Json;

/// How deep objects that are picked from may lie in each other. Others may have any depth.
const DEEPEST: u8 = 32;

/// What is wanted of an object.
pub(super) trait Members<'a>: Default {
    /// Picks or skips the value of one member.
    fn take(&mut self, name: &[u8], picker: &mut Picker<'a>) -> Option<()>;
}

/// Each method gives `None` where the bytes are not JSON.
pub(super) struct Picker<'a> {
    rest: &'a [u8],
    depth: u8,
    /// Whether it failed on a member that came twice.
    pub met_a_repeat: bool,
}

impl<'a> Picker<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, depth: 0, met_a_repeat: false }
    }

    /// What has not been read yet.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Reads any value into its place. A member that comes twice has no one meaning, and fails.
    pub fn value<T: Members<'a>>(&mut self, place: &mut Json<'a, T>) -> Option<()> {
        if !matches!(place, Json::Missing) {
            self.met_a_repeat = true;
            return None;
        }
        *place = match self.peek()? {
            b'{' => Json::Object(self.object()?),
            b'[' => self.skip().map(|()| Json::Array)?,
            b'"' => Json::Text(self.string()?.text()?),
            _ if let Some(whole) = self.short_whole() => Json::Number(whole as f64),
            _ => match self.word() {
                b"null" => Json::Null,
                b"true" => Json::Bool(true),
                b"false" => Json::Bool(false),
                word => Json::Number(number(word)?),
            },
        };
        Some(())
    }

    pub fn object<T: Members<'a>>(&mut self) -> Option<T> {
        let mut members = T::default();
        self.fill(&mut members).map(|()| members)
    }

    /// Reads an object in place, as moving a large one takes a call out of wasm.
    pub fn fill(&mut self, members: &mut impl Members<'a>) -> Option<()> {
        self.items(*b"{}", |picker| members.take(&picker.name()?, picker))
    }

    /// Reads an array of objects, or a null.
    pub fn objects<T: Members<'a>>(&mut self, place: &mut Option<Vec<T>>) -> Option<()> {
        let all = place.is_none().then(|| place.insert(Vec::new()))?;
        if self.peek()? == b'n' {
            return self.skip();
        }
        self.items(*b"[]", |picker| picker.object().map(|one| all.push(one)))
    }

    /// Passes over one value.
    pub fn skip(&mut self) -> Option<()> {
        let mut ends = Vec::new();
        loop {
            match self.peek()? {
                b'"' => _ = self.string()?,
                start @ (b'{' | b'[') => {
                    let end = if start == b'{' { b'}' } else { b']' };
                    self.eat(start)?;
                    if self.eat(end).is_none() {
                        ends.push(end);
                        self.start_item(end)?;
                        continue;
                    }
                }
                _ if self.short_whole().is_some() => {}
                _ => match self.word() {
                    b"null" | b"true" | b"false" => {}
                    word => _ = number(word)?,
                },
            }
            while ends.pop_if(|end| self.eat(*end).is_some()).is_some() {}
            let Some(&end) = ends.last() else { return Some(()) };
            self.eat(b',')?;
            self.start_item(end)?;
        }
    }

    /// Passes over one value, checks its escapes too, and gives its bytes.
    pub fn skip_strictly(&mut self) -> Option<&'a [u8]> {
        let start = self.peek().map(|_| self.rest)?;
        self.skip()?;
        let value = start.get(..start.len() - self.rest.len())?;
        let is_valid =
            !value.contains(&b'\\') || serde_json::from_slice::<IgnoredAny>(value).is_ok();
        is_valid.then_some(value)
    }

    /// Reads a member's name and its colon.
    #[inline(always)]
    pub fn name(&mut self) -> Option<Cow<'a, [u8]>> {
        let name = self.string()?;
        self.eat(b':')?;
        name.bytes()
    }

    fn start_item(&mut self, end: u8) -> Option<()> {
        if end == b'}' {
            self.string()?;
            self.eat(b':')?;
        }
        Some(())
    }

    fn items(
        &mut self,
        [start, end]: [u8; 2],
        mut item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.eat(start).filter(|()| self.depth < DEEPEST)?;
        if self.eat(end).is_some() {
            return Some(());
        }
        self.depth += 1;
        loop {
            item(self)?;
            if self.eat(b',').is_none() {
                self.depth -= 1;
                return self.eat(end);
            }
        }
    }

    #[inline(always)]
    fn string(&mut self) -> Option<Quoted<'a>> {
        self.peek().filter(|&byte| byte == b'"')?;
        let (string, rest) = quoted(self.rest)?;
        self.rest = rest;
        Some(string)
    }

    /// Nearly every number is a few digits before a comma or a brace.
    #[inline(always)]
    fn short_whole(&mut self) -> Option<i64> {
        let mut whole = 0_i64;
        for (length, &byte) in self.rest.first_chunk::<16>()?.iter().enumerate() {
            match byte {
                b'0'..=b'9' if whole > 0 || length == 0 => {
                    whole = whole.wrapping_mul(10).wrapping_add((byte & 0xf).into());
                }
                b',' | b'}' if length > 0 => return self.rest.split_off(..length).map(|_| whole),
                _ => break,
            }
        }
        None
    }

    fn word(&mut self) -> &'a [u8] {
        let is_part =
            |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let length = self.rest.iter().take_while(is_part).count();
        self.rest.split_off(..length).unwrap_or_default()
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> Option<()> {
        self.peek().filter(|&next| next == byte)?;
        self.rest.split_off_first().map(drop)
    }

    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        while let [b' ' | b'\t' | b'\r' | b'\n', rest @ ..] = self.rest {
            self.rest = rest;
        }
        self.rest.first().copied()
    }
}

fn number(word: &[u8]) -> Option<f64> {
    match serde_json::from_slice::<Json>(word) {
        Ok(Json::Number(number)) => Some(number),
        // One that is too large for a float is JSON all the same, and is no count.
        _ => serde_json::from_slice(word).map(|IgnoredAny| f64::NAN).ok(),
    }
}

impl<'a> Members<'a> for IgnoredAny {
    fn take(&mut self, _: &[u8], picker: &mut Picker<'a>) -> Option<()> {
        picker.skip()
    }
}

impl<'a, T: Members<'a>> Members<'a> for Box<T> {
    fn take(&mut self, name: &[u8], picker: &mut Picker<'a>) -> Option<()> {
        T::take(self, name, picker)
    }
}

impl<'a, T: Members<'a>> Members<'a> for BTreeMap<String, Json<'a, T>> {
    fn take(&mut self, name: &[u8], picker: &mut Picker<'a>) -> Option<()> {
        picker.value(self.entry(str::from_utf8(name).ok()?.into()).or_default())
    }
}
