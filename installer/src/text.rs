//! Other programs' text files, read and written again in the encoding in which they were saved.

use std::path::Path;
use std::{fs, io};

/// No settings file comes near this.
const LARGEST_BYTES: u64 = 64 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    /// What Windows PowerShell's `>` writes.
    Utf16Little,
    Utf16Big,
}

/// A file's bytes, or `None` if there is no such file.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let found = match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        found => found?,
    };
    if !found.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if found.len() > LARGEST_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", LARGEST_BYTES >> 20)));
    }
    fs::read(path).map(Some)
}

/// `None` if the bytes are neither UTF-8 nor marked as UTF-16.
pub fn decode(bytes: &[u8]) -> Option<(String, Encoding)> {
    let (text, read_as, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let encoding = match read_as {
        _ if read_as == encoding_rs::UTF_16LE => Encoding::Utf16Little,
        _ if read_as == encoding_rs::UTF_16BE => Encoding::Utf16Big,
        _ if text.len() < bytes.len() => Encoding::Utf8WithMark,
        _ => Encoding::Utf8,
    };
    (!is_malformed).then(|| (text.into_owned(), encoding))
}

pub fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        Encoding::Utf8 => text.into(),
        Encoding::Utf8WithMark => marked.into(),
        Encoding::Utf16Little => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16Big => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

/// Gives the lines of `edited` the endings that they had in `original`, and new lines the ending of its first.
pub fn with_line_endings_of(original: &str, edited: &str) -> String {
    let [old, new] = [original, edited].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let same = |(a, b): &(&&str, &&str)| a.lines().next() == b.lines().next();
    let ended = |pair: &(&&str, &&str)| same(pair) && pair.0.ends_with('\n');
    let head = old.iter().zip(&new).take_while(ended).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let ending = if old.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let middle = new[head..new.len() - tail].concat().replace("\r\n", "\n").replace('\n', ending);
    [old[..head].concat(), middle, old[old.len() - tail..].concat()].concat()
}
