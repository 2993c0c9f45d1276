//! Reads the files that people write, however their editor saved them.

mod discreet;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;
use tabhand_protocol::{Failure, Quoted, after};

use self::discreet::Discreet;

/// The largest file that is read.
const MOST_BYTES: u64 = 32 << 20;

const NOT_TEXT: &str = "this is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8";

#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), after(":", *line))]
pub struct FileError {
    pub path: PathBuf,
    pub line: Option<usize>,
    pub cause: String,
}

impl FileError {
    pub fn new(path: &Path, line: Option<usize>, cause: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line, cause: cause.into() }
    }
}

impl From<FileError> for Failure {
    fn from(FileError { path, line, cause }: FileError) -> Self {
        let place = after(" at line ", line);
        Self::File { path: Quoted::new(path.to_string_lossy()), problem: format!("cannot be used{place}: {cause}") }
    }
}

/// A file's text, from UTF-8 or from UTF-16 that has a byte order mark, with `\n` for every line end.
pub fn read(path: &Path) -> Result<String, FileError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| FileError::new(path, None, format!("cannot read it: {error}")))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(FileError::new(path, None, format!("it is larger than {} MiB", MOST_BYTES >> 20)));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_malformed {
        let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).map(|before| before + 1);
        return Err(FileError::new(path, line, NOT_TEXT));
    }
    // No text begins so, and every UTF-16 file in Latin letters that lacks its mark does.
    if bytes.iter().take(2).any(|&byte| byte == 0) {
        return Err(FileError::new(path, None, NOT_TEXT));
    }
    Ok(text)
}

/// Reads JSON that may have comments and trailing commas. An error never quotes a value: it may be a secret.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    let file = JsonFile::read(path)?;
    if file.value.is_null() {
        return Err(FileError::new(path, None, "it is empty"));
    }
    serde_path_to_error::deserialize(Discreet(&file.value)).map_err(|error| {
        let steps = error.path().iter().map(|step| match step {
            Segment::Seq { index } => index.to_string(),
            Segment::Map { key } | Segment::Enum { variant: key } => key.clone(),
            Segment::Unknown => String::new(),
        });
        let cause = error.inner();
        let place = if error.path().iter().len() == 0 { String::new() } else { format!("{}: ", error.path()) };
        file.error(&steps.collect::<Vec<_>>(), format!("{place}{cause}"))
    })
}

/// A JSON file that can tell on which line a value stands.
pub struct JsonFile {
    pub value: Value,
    pub path: PathBuf,
    text: String,
}

impl JsonFile {
    /// A file with nothing but comments holds `null`.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let text = read(path)?;
        let value: Option<Value> = jsonc_parser::parse_to_serde_value(&text, &Default::default()).map_err(|error| {
            FileError::new(path, Some(error.line_display()), format!("this is not JSON ({})", error.kind()))
        })?;
        Ok(Self { value: value.unwrap_or_default(), path: path.to_owned(), text })
    }

    /// The line of the value that these keys and indexes lead to, or of the nearest value around it.
    pub fn line(&self, steps: &[impl AsRef<str>]) -> Option<usize> {
        let root = jsonc_parser::parse_to_ast(&self.text, &Default::default(), &Default::default()).ok()?.value?;
        let (mut value, mut start) = (&root, root.start());
        for step in steps.iter().map(AsRef::as_ref) {
            let inner = match value {
                ast::Value::Object(object) => {
                    let property = object.properties.iter().rfind(|property| property.name.as_str() == step);
                    property.map(|property| (&property.value, property.start()))
                }
                ast::Value::Array(array) => {
                    step.parse().ok().and_then(|at: usize| array.elements.get(at)).map(|item| (item, item.start()))
                }
                _ => None,
            };
            let Some(inner) = inner else { break };
            (value, start) = inner;
        }
        Some(self.text.get(..start)?.matches('\n').count() + 1)
    }

    pub fn error(&self, steps: &[impl AsRef<str>], cause: impl Into<String>) -> FileError {
        FileError::new(&self.path, self.line(steps), cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_bytes(bytes: &[u8]) -> Result<String, (Option<usize>, String)> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read(file.path()).map_err(|error| (error.line, error.cause))
    }

    fn utf16(text: &str) -> [Vec<u8>; 2] {
        [u16::to_le_bytes, u16::to_be_bytes].map(|order| text.encode_utf16().flat_map(order).collect())
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let (saved, clean) = ("a = \"é😀\"\r\nb\r", "a = \"é😀\"\nb\n");
        let marked = format!("\u{feff}{saved}");
        for bytes in utf16(&marked).into_iter().chain([saved.into(), marked.into()]) {
            assert_eq!(read_bytes(&bytes).unwrap(), clean);
        }
    }

    #[test]
    fn no_encoding_is_guessed() {
        assert_eq!(read_bytes(b"a\nb\xe9\n"), Err((Some(2), NOT_TEXT.into())));
        for unmarked in utf16("A=1") {
            assert_eq!(read_bytes(&unmarked), Err((None, NOT_TEXT.into())));
        }
    }

    #[test]
    fn an_error_gives_the_line_and_no_value() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let error = |text: &str| {
            std::fs::write(&file, text).unwrap();
            let error = read_json::<std::collections::BTreeMap<String, Vec<u8>>>(file.path()).unwrap_err();
            (error.line.unwrap(), error.cause)
        };
        let wrong = error("// note\n{ \"a\": [1,\n\"hunter2\",], }");
        assert_eq!(wrong, (3, "a[1]: expected u8, not a string".into()));
        assert_eq!(error("{ \"a\": [4111] }").1, "a[0]: expected u8, not this number");
        assert_eq!(error("{\n\"a\": }").0, 2);
        assert!(error("```json\n{}\n```").1.starts_with("this is not JSON"));
        std::fs::write(&file, "// nothing\n").unwrap();
        assert_eq!(read_json::<Value>(file.path()).unwrap_err().cause, "it is empty");
    }
}
