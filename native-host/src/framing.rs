//! Native-messaging frames: a native-endian `u32` length, then UTF-8 JSON. The local socket uses the same.

use std::io;

use byteorder::{ByteOrder, NativeEndian};
use tabhand_protocol::chunk::MESSAGE_BYTES;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

#[derive(Debug, thiserror::Error)]
pub enum FrameError {
    #[error("a frame of {0} bytes is over the limit of {MESSAGE_BYTES}")]
    TooLarge(usize),
    #[error("the stream ended inside a frame")]
    CutShort,
    #[error("a frame is not UTF-8")]
    NotUtf8,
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
    if text.len() > MESSAGE_BYTES {
        return Err(FrameError::TooLarge(text.len()));
    }
    let mut frame = vec![0; 4];
    NativeEndian::write_u32(&mut frame, text.len() as u32);
    frame.extend_from_slice(text.as_bytes());
    stream.write_all(&frame).await?;
    Ok(stream.flush().await?)
}

#[cfg(test)]
mod tests {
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
}
