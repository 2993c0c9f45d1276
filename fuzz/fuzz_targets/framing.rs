//! The frames that are read from a stream, written again, are its beginning, and all of it if no error came.
#![no_main]

#[path = "../../native-host/src/transport/framing.rs"]
mod framing;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(async {
        let (mut stream, mut again) = (bytes, Vec::new());
        let ended = loop {
            match framing::read(&mut stream).await {
                Ok(Some(frame)) => framing::write(&mut again, &frame).await.unwrap(),
                ended => break ended,
            }
        };
        assert!(bytes.starts_with(&again));
        assert_eq!(ended.is_ok(), again == bytes);
    });
});
