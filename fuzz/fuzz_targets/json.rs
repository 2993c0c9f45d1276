//! Mending surrogates changes no valid JSON and leaves none unpaired, and no text panics a message's parser.
#![no_main]

use serde_json::Value;
use tabhand_protocol::chunk::Packet;
use tabhand_protocol::{FromWorker, Ref, ToWorker, json};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match (serde_json::from_str::<Value>(text), json::parse::<Value>(text)) {
        (Ok(strict), mended) => assert_eq!(strict, mended.unwrap()),
        (_, Err(error)) => assert!(!error.to_string().contains("surrogate") || !is_json(text), "{error}"),
        _ => assert!(is_json(text)),
    }
    let _ = (json::parse::<Packet>(text), json::parse::<ToWorker>(text), json::parse::<FromWorker>(text));
    Ref::parse(text).inspect(|reference| assert_eq!(Ref::parse(&reference.to_string()), Some(*reference)));
});

/// By its syntax, whatever its escapes stand for.
fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}
