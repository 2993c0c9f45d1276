//! The value of a listed secret is in no text that has been through `hide`.
#![no_main]

#[path = "../../native-host/src/output/wrapped.rs"]
mod wrapped;
#[path = "../../native-host/src/output/secrets.rs"]
mod secrets;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (value, text) = input.split_once('\n').unwrap_or((input, ""));
    let hidden = secrets::Secrets::new(&[("N".into(), value.into())]).unwrap().hide(&format!("{text}{value}{text}"));
    assert!(value.is_empty() || hidden.split("<secret>N</secret>").all(|piece| !piece.contains(value)), "{hidden}");
});
