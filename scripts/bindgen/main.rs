//! `wasm-bindgen --target bundler`, without the web server and client that its own package compiles.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, wasm, folder] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen WASM FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name("daily_quota").bundler(true)?.typescript(true);
    Ok(bindgen.generate(folder)?)
}
