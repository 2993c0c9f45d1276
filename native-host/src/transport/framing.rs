//! Native-messaging frames: a native-endian `u32` length, then UTF-8 JSON. The local socket uses the same.

use std::io;
use std::time::Duration;

use byteorder::{ByteOrder, NativeEndian};
use serde::Serialize;
use tabhand_protocol::chunk::MESSAGE_BYTES;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;

/// A peer that takes this long over 256 KiB has stopped reading.
const STALL: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub enum FrameError {
    #[error("a frame of {0} bytes is over the limit of {MESSAGE_BYTES}")]
    TooLarge(usize),
    #[error("the stream ended inside a frame")]
    CutShort,
    #[error("a frame is not UTF-8")]
    NotUtf8,
    #[error("the peer has stopped reading")]
    Stalled,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The next frame, or `None` where the stream ends between frames.
pub async fn read(stream: &mut (impl AsyncRead + Unpin)) -> Result<Option<String>, FrameError> {
    let header = read_up_to(stream, 4).await?;
    let length = match header.len() {
        0 => return Ok(None),
        4 => NativeEndian::read_u32(&header) as usize,
        _ => return Err(FrameError::CutShort),
    };
    if length > MESSAGE_BYTES {
        return Err(FrameError::TooLarge(length));
    }
    let body = read_up_to(stream, length).await?;
    if body.len() < length {
        return Err(FrameError::CutShort);
    }
    String::from_utf8(body).map(Some).map_err(|_| FrameError::NotUtf8)
}

async fn read_up_to(stream: &mut (impl AsyncRead + Unpin), length: usize) -> io::Result<Vec<u8>> {
    // Memory grows with what arrives, not with what a header claims.
    let mut bytes = Vec::with_capacity(length.min(1 << 20));
    stream.take(length as u64).read_to_end(&mut bytes).await?;
    Ok(bytes)
}

pub async fn write(stream: &mut (impl AsyncWrite + Unpin), text: &str) -> Result<(), FrameError> {
    write_patiently(stream, text, STALL).await
}

pub async fn write_json(stream: &mut (impl AsyncWrite + Unpin), message: &impl Serialize) -> Result<(), FrameError> {
    write(stream, &serde_json::to_string(message).map_err(io::Error::from)?).await
}

async fn write_patiently(
    stream: &mut (impl AsyncWrite + Unpin),
    text: &str,
    stall: Duration,
) -> Result<(), FrameError> {
    if text.len() > MESSAGE_BYTES {
        return Err(FrameError::TooLarge(text.len()));
    }
    let mut frame = vec![0; 4];
    NativeEndian::write_u32(&mut frame, text.len() as u32);
    frame.extend_from_slice(text.as_bytes());
    for piece in frame.chunks(1 << 18) {
        timeout(stall, stream.write_all(piece)).await.map_err(|_| FrameError::Stalled)??;
    }
    Ok(timeout(stall, stream.flush()).await.map_err(|_| FrameError::Stalled)??)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[tokio::test]
    async fn frames_come_back_in_order_and_then_the_end() {
        let mut bytes = Vec::new();
        for text in ["{}", "", "日本語"] {
            write(&mut bytes, text).await.unwrap();
        }
        let mut stream = bytes.as_slice();
        for expected in [Some("{}"), Some(""), Some("日本語"), None] {
            assert_eq!(read(&mut stream).await.unwrap().as_deref(), expected);
        }
    }

    #[tokio::test]
    async fn bad_frames_are_errors() {
        let frame = |length: u32, body: &[u8]| [&length.to_ne_bytes(), body].concat();
        assert!(matches!(read(&mut &[1u8, 0][..]).await, Err(FrameError::CutShort)));
        assert!(matches!(read(&mut &frame(5, b"abc")[..]).await, Err(FrameError::CutShort)));
        assert!(matches!(read(&mut &frame(u32::MAX, b"")[..]).await, Err(FrameError::TooLarge(_))));
        assert!(matches!(read(&mut &frame(1, b"\xff")[..]).await, Err(FrameError::NotUtf8)));
    }

    #[tokio::test]
    async fn a_peer_that_stops_reading_is_an_error() {
        let (mut stream, _unread) = tokio::io::duplex(8);
        let written = write_patiently(&mut stream, "more than fits", Duration::from_millis(1)).await;
        assert!(matches!(written, Err(FrameError::Stalled)));
    }

    /// What is read from `bytes` when they arrive `step` at a time, and whether they end between frames.
    async fn trickled(bytes: Vec<u8>, step: usize) -> (Vec<String>, bool) {
        let (mut reader, mut writer) = tokio::io::duplex(step);
        tokio::spawn(async move { writer.write_all(&bytes).await });
        let mut frames = Vec::new();
        loop {
            match read(&mut reader).await {
                Ok(Some(frame)) => frames.push(frame),
                ended => return (frames, ended.is_ok()),
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_stream_that_is_cut_anywhere_gives_only_whole_frames(
            texts in prop::collection::vec(".{0,6}", 0..5),
            step in 1..9usize,
            cut in 0..60usize,
        ) {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
            let (mut bytes, mut ends) = (Vec::new(), vec![0]);
            for text in &texts {
                runtime.block_on(write(&mut bytes, text)).unwrap();
                ends.push(bytes.len());
            }
            bytes.truncate(cut);
            let whole = ends.iter().filter(|end| **end <= bytes.len()).count() - 1;
            let expected = (texts[..whole].to_vec(), ends.contains(&bytes.len()));
            prop_assert_eq!(runtime.block_on(trickled(bytes, step)), expected);
        }
    }
}
