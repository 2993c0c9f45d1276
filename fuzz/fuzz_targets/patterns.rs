//! No pattern of a network rule panics, and a glob with every character escaped matches that text alone.
#![no_main]

#[path = "../../extension-wasm/src/features/overrides/pattern.rs"]
mod pattern;

use pattern::Pattern;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (given, url) = text.split_once('\n').unwrap_or((text, ""));
    let _ = Pattern::parse(given).map(|pattern| pattern.matches(url));
    if !given.is_empty() {
        let literal = Pattern::parse(&given.chars().flat_map(|c| ['\\', c]).collect::<String>()).unwrap();
        assert_eq!((literal.matches(given), literal.matches(url)), (true, given == url));
    }
});
