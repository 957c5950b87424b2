//! Picks a few members out of a JSON object, and passes over the rest.
//!
//! Most of a response's line is text that nobody needs. serde_json and sonic-rs stop at each of its
//! escapes, which adds a tenth to a whole read. This checks the same structure, but not what the
//! escapes in such a text stand for.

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
}

impl<'a> Picker<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, depth: 0 }
    }

    /// What has not been read yet.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Reads any value into its place. A member that comes twice has no one meaning, and fails.
    pub fn value<T: Members<'a>>(&mut self, place: &mut Json<'a, T>) -> Option<()> {
        matches!(place, Json::Missing).then_some(())?;
        *place = match self.peek()? {
            b'{' => Json::Object(self.object()?),
            b'[' => self.skip().map(|()| Json::Array)?,
            b'"' => Json::Text(self.string()?.text()?),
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
        self.items(*b"{}", |picker| members.take(&picker.name()?, picker))?;
        Some(members)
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

    /// Reads a member's name and its colon.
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

    fn word(&mut self) -> &'a [u8] {
        let is_part =
            |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let length = self.rest.iter().take_while(is_part).count();
        self.rest.split_off(..length).unwrap_or_default()
    }

    fn eat(&mut self, byte: u8) -> Option<()> {
        self.peek().filter(|&next| next == byte)?;
        self.rest.split_off_first().map(drop)
    }

    fn peek(&mut self) -> Option<u8> {
        while let [b' ' | b'\t' | b'\r' | b'\n', rest @ ..] = self.rest {
            self.rest = rest;
        }
        self.rest.first().copied()
    }
}

fn number(word: &[u8]) -> Option<f64> {
    match word {
        [b'0'] | [b'1'..=b'9', ..] if word.len() < 16 && word.iter().all(u8::is_ascii_digit) => {
            Some(word.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')) as f64)
        }
        // One that is too large for a float is JSON all the same, and is no count.
        _ => serde_json::from_slice(word)
            .or_else(|_| serde_json::from_slice(word).map(|IgnoredAny| f64::NAN))
            .ok(),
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
