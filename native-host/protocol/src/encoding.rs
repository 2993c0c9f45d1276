//! Text as editors save it.

/// Reads UTF-8 or UTF-16, and gives no byte order mark and `\n` for every line end. The error is the first line that
/// cannot be read.
pub fn decode(bytes: &[u8]) -> Result<String, usize> {
    let next_line = |before: &str| before.matches('\n').count() + 1;
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks::<2>();
        let mut text = String::new();
        for decoded in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))) {
            text.push(decoded.map_err(|_| next_line(&text))?);
        }
        if odd.is_empty() { Ok(text) } else { Err(next_line(&text)) }
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes)?,
        _ => str::from_utf8(bytes)
            .map_err(|error| next_line(&String::from_utf8_lossy(&bytes[..error.valid_up_to()])))?
            .to_owned(),
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
