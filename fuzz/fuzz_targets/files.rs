//! A file reads the same in UTF-8 and UTF-16, and its dotenv pairs read the same when they are written out again.
#![no_main]

#[path = "../../native-host/src/config/dotenv.rs"]
mod dotenv;

use tabhand_protocol::encoding::decode;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes) else { return };
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!((decode(saved.as_bytes()), decode(&wide)), (Ok(text.clone()), Ok(text.clone())));

    match dotenv::parse(&text) {
        Err((line, _)) => assert!((1..=text.lines().count()).contains(&line)),
        Ok(mut pairs) => {
            pairs.retain(|(_, value)| !value.contains('\''));
            let again: String = pairs.iter().map(|(name, value)| format!("export {name}='{value}'\n")).collect();
            assert_eq!(dotenv::parse(&again), Ok(pairs));
        }
    }
});
