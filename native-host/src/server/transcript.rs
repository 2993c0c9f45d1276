//! `--save-session`: each call, and the reply as the agent got it.

use std::path::Path;
use std::time::{Instant, SystemTime};
use std::{fs, io};

use serde_json::Value;
use tabhand_installer::disk;
use tabhand_protocol::{clip, quote};

use crate::files::Workspace;
use crate::reply::Answer;

pub struct Transcript {
    name: String,
    began: Instant,
}

impl Transcript {
    pub fn new() -> Self {
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let name = format!("session-{seconds}-{:.4}.md", uuid::Uuid::new_v4().simple().to_string());
        Self { name, began: Instant::now() }
    }

    /// `arguments` must have been masked. A transcript that cannot be written does not fail the call.
    pub fn add(&self, workspace: &Workspace, tool: &str, arguments: &Value, answer: &Answer) {
        let images: String = answer.images.iter().map(|image| format!("\nWith an {}.\n", image.kind.mime())).collect();
        let is_plain = tool.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let entry = format!(
            "\n## {} at {:.1} s\n\n{}\n{}{images}",
            clip(&if is_plain { tool.to_owned() } else { quote(tool) }, 80),
            self.began.elapsed().as_secs_f64(),
            fenced("json", &format!("{arguments:#}")),
            fenced("text", &answer.text),
        );
        let written = workspace.admit(&workspace.output(&self.name)).map_err(io::Error::other).and_then(|path| {
            append(&path, &entry)?;
            workspace.wrote(&path);
            Ok(())
        });
        if let Err(error) = written {
            tracing::warn!(%error, path = workspace.output(&self.name), "cannot write the transcript");
        }
    }
}

/// One write for each entry, so that a reader never sees half of one.
fn append(path: &Path, entry: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let title = if path.exists() { "" } else { "# Tabhand session\n" };
    disk::append(path, format!("{title}{entry}").as_bytes())
}

/// A block that no text within it can close.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}\n")
}

/// `value` with `mask` applied to each string and key in it.
pub fn masked(value: Value, mask: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => mask(&text).into(),
        Value::Array(items) => items.into_iter().map(|item| masked(item, mask)).collect(),
        Value::Object(pairs) => pairs.into_iter().map(|(key, item)| (mask(&key), masked(item, mask))).collect(),
        Value::Number(number) if mask(&number.to_string()) != number.to_string() => mask(&number.to_string()).into(),
        other => other,
    }
}
