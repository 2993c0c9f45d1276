//! A dotenv file's pairs read the same when they are written out again.
#![no_main]

#[path = "../../native-host/src/config/dotenv.rs"]
mod dotenv;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // As `textfile::read` gives it.
    let text = text.replace('\r', "\n");
    match dotenv::parse(&text) {
        Err((line, _)) => assert!((1..=text.lines().count()).contains(&line)),
        Ok(mut pairs) => {
            pairs.retain(|(_, value)| !value.contains('\''));
            let again: String = pairs.iter().map(|(name, value)| format!("export {name}='{value}'\n")).collect();
            assert_eq!(dotenv::parse(&again), Ok(pairs));
        }
    }
});
