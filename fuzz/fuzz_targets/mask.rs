//! Masked JSON is still JSON, a password goes whatever stands around it, and a quotation is one line.
#![no_main]

use serde_json::{Value, json};
use tabhand_protocol::mask::{Mask, masked};
use tabhand_protocol::{is_disruptive, quote};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let hidden = masked(text);
    if serde_json::from_str::<Value>(text).is_ok() {
        assert!(serde_json::from_str::<Value>(&hidden).is_ok(), "{hidden}");
    }

    let around = json!({ "before": text, text: 1, "password": format!("{text}!"), "z": 2 });
    let around: Value = serde_json::from_str(&masked(&around.to_string())).unwrap();
    assert_eq!((&around["password"], &around["z"]), (&json!("••••••"), &json!(2)));

    let (mut mask, (name, value)) = (Mask::default(), text.split_once(':').unwrap_or(("cookie", text)));
    mask.learn_header(name, value);
    mask.header(name, value);

    let quoted = quote(text);
    assert!(!quoted.contains(is_disruptive) && serde_json::from_str::<String>(&quoted).unwrap() == text);
});
