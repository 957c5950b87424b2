//! How names and numbers are shown to a person.

use std::fmt::{self, Display, Formatter, Write};

/// A number with commas between thousands.
pub(crate) struct Grouped(pub u128);

impl Grouped {
    pub fn write_to(&self, text: &mut impl Write) -> fmt::Result {
        if self.0 >= 1000 {
            Self(self.0 / 1000).write_to(text)?;
            text.write_char(',')?;
        }
        let group = (self.0 % 1000) as u32;
        for place in [100, 10, 1] {
            if place == 1 || self.0 >= place.into() {
                text.write_char(char::from(b'0' + (group / place % 10) as u8))?;
            }
        }
        Ok(())
    }
}

impl Display for Grouped {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_to(f)
    }
}

/// Users' text in quotes, with whatever could steer a terminal or reorder a line escaped.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
                write!(f, "\\u{:04x}", u32::from(c))?;
            } else {
                f.write_char(c)?;
            }
        }
        f.write_char('"')
    }
}

/// The start of a text, quoted: enough to recognise it in an error.
pub(crate) struct Excerpt<'a>(pub &'a str);

impl Display for Excerpt<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(60).and_then(|(end, _)| self.0.get(..end)) {
            Some(start) => write!(f, "{}…", Quoted(start)),
            None => Quoted(self.0).fmt(f),
        }
    }
}

/// One step of a path: `.name`, or `["a.b"]` where the dot would mislead.
pub(crate) struct Step<'a>(pub &'a str);

impl Display for Step<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        if (1..=60).contains(&self.0.len()) && self.0.bytes().all(is_plain) {
            write!(f, ".{}", self.0)
        } else {
            write!(f, "[{}]", Excerpt(self.0))
        }
    }
}
