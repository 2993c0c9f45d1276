//! WebM from lossy WebP pictures, each of which holds one VP8 key frame. The element ids are Matroska's (RFC 9559).

use base64::prelude::{BASE64_STANDARD, Engine};
use tabhand_protocol::Video;

const SEGMENT: u32 = 0x1853_8067;
const CUES: u32 = 0x1C53_BB6B;

/// An element. Every size takes eight bytes, so that positions can be known before all is written.
fn element(id: u32, content: &[u8]) -> Vec<u8> {
    let size = (content.len() as u64 | 1 << 56).to_be_bytes();
    [&id.to_be_bytes()[id.leading_zeros() as usize / 8..], &size, content].concat()
}

fn group(id: u32, children: &[Vec<u8>]) -> Vec<u8> {
    element(id, &children.concat())
}

fn number(id: u32, value: impl Into<u64>) -> Vec<u8> {
    element(id, &value.into().to_be_bytes())
}

/// The `VP8 ` chunk of a WebP file.
fn key_frame(webp: &[u8]) -> Option<&[u8]> {
    let mut rest = webp.get(12..)?;
    loop {
        let (name, after) = rest.split_first_chunk::<4>()?;
        let (size, data) = after.split_first_chunk::<4>()?;
        let size = u32::from_le_bytes(*size) as usize;
        if name == b"VP8 " {
            return data.get(..size);
        }
        rest = data.get(size + size % 2..)?;
    }
}

/// `None` if there is no frame.
pub fn write(video: &Video) -> Option<Vec<u8>> {
    let (last_ms, last) = video.frames.last()?;
    // A player ends with the last frame, so that is shown again when the filming stopped.
    let end = if video.overflowed { *last_ms } else { video.ms.max(*last_ms) } + 1;
    let frames = video.frames.iter().map(|(ms, frame)| (*ms, frame)).chain([(end, last)]);

    let seek = |position: u64| {
        group(0x114D_9B74, &[group(0x4DBB, &[element(0x53AB, &CUES.to_be_bytes()), number(0x53AC, position)])])
    };
    let info = [
        number(0x2A_D7B1, 1_000_000u32),
        element(0x4489, &f64::from(end + 40).to_be_bytes()),
        element(0x4D80, b"Tabhand"),
        element(0x5741, b"Tabhand"),
    ];
    let picture = group(0xE0, &[number(0xB0, video.size.width), number(0xBA, video.size.height)]);
    let track =
        group(0xAE, &[number(0xD7, 1u8), number(0x73C5, 1u8), number(0x83, 1u8), element(0x86, b"V_VP8"), picture]);
    let mut segment = [seek(0), group(0x1549_A966, &info), group(0x1654_AE6B, &[track])].concat();
    let mut cues = Vec::new();
    for (ms, frame) in frames {
        let webp = BASE64_STANDARD.decode(frame).ok()?;
        // Track 1, at the cluster's own time, a key frame.
        let block = [&[0x81, 0, 0, 0x80], key_frame(&webp)?].concat();
        cues.push(group(
            0xBB,
            &[number(0xB3, ms), group(0xB7, &[number(0xF7, 1u8), number(0xF1, segment.len() as u64)])],
        ));
        segment.extend(group(0x1F43_B675, &[number(0xE7, ms), element(0xA3, &block)]));
    }
    let seek = seek(segment.len() as u64);
    segment[..seek.len()].copy_from_slice(&seek);
    segment.extend(group(CUES, &cues));

    let head = group(0x1A45_DFA3, &[element(0x4282, b"webm"), number(0x4287, 2u8), number(0x4285, 2u8)]);
    Some([head, element(SEGMENT, &segment)].concat())
}
