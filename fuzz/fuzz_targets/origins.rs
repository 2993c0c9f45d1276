//! A pattern crosses the wire unchanged, and blocks all that it allows.
#![no_main]

use tabhand_protocol::{OriginLists, OriginPattern};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (pattern, url) = text.split_once('\n').unwrap_or((text, text));
    let Ok(pattern) = OriginPattern::parse(pattern) else { return };
    assert_eq!(OriginPattern::parse(&pattern.to_string()).as_ref(), Ok(&pattern));
    let allowing = OriginLists { allowed: vec![pattern.clone()], blocked: Vec::new() };
    let blocking = OriginLists { allowed: Vec::new(), blocked: vec![pattern] };
    let blocking_all = OriginLists { allowed: Vec::new(), blocked: vec![OriginPattern::parse("*").unwrap()] };
    // Only what reaches no server gets past both.
    assert_eq!(allowing.allows(url) && blocking.allows(url), blocking_all.allows(url));
});
