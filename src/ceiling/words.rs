//! Joins the pieces of a sentence. `write!` would add a quarter to the time of a refusal.

use crate::input::text::Grouped;

/// Text, a count, or a function that adds either.
pub(super) trait Words: Copy {
    fn add_to(self, text: &mut String);
}

impl Words for &str {
    #[inline(always)]
    fn add_to(self, text: &mut String) {
        text.push_str(self);
    }
}

impl Words for u64 {
    fn add_to(self, text: &mut String) {
        // Writing to a string cannot fail.
        let _ = Grouped(self.into()).write_to(text);
    }
}

impl<F: Fn(&mut String) + Copy> Words for F {
    fn add_to(self, text: &mut String) {
        self(text);
    }
}

/// Adds each of the words to a `&mut String`.
macro_rules! say {
    ($text:ident, $($words:expr),+) => {{ $($words.add_to($text);)+ }};
}
pub(super) use say;
