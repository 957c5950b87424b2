//! The adapters behind the WebAssembly component. They convert and call, and hold no rule.
//!
//! `limits` is the whole interface. `check` is its part for daily quotas, with typed input.

mod check;
mod limits;
mod question;

struct Component;
