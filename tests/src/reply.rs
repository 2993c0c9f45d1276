//! A tool's reply, and assertions that print it whole when they fail.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

#[derive(Clone, Default)]
pub struct Reply {
    /// The call that it answers.
    pub call: String,
    pub text: String,
    pub is_error: bool,
    pub images: Vec<Image>,
}

#[derive(Clone)]
pub struct Image {
    pub mime: String,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub(crate) fn new(call: String, result: &Value) -> Self {
        assert!(result["structuredContent"].is_null(), "structured content makes clients drop the text of {call}");
        let blocks = || result["content"].as_array().into_iter().flatten();
        let image = |block: &Value| {
            let bytes = BASE64_STANDARD.decode(block["data"].as_str()?).expect("an image is not Base64");
            Some(Image { mime: block["mimeType"].as_str()?.into(), bytes })
        };
        Self {
            call,
            text: blocks().filter_map(|block| block["text"].as_str()).collect(),
            is_error: result["isError"] == true,
            images: blocks().filter_map(image).collect(),
        }
    }

    /// The text under `### heading`, which is empty if there is no such section.
    pub fn section(&self, heading: &str) -> &str {
        let mut sections = self.text.trim_start_matches("### ").split("\n### ");
        sections.find_map(|section| section.strip_prefix(heading)?.strip_prefix('\n')).unwrap_or_default()
    }

    pub fn code(&self) -> Option<&str> {
        Some(self.section("Error").split_once(':')?.0)
    }

    /// The tab that the Page section names, such as `t1`.
    #[track_caller]
    pub fn tab(&self) -> String {
        let name = self.section("Page").split(' ').next().unwrap_or_default();
        assert!(name.starts_with('t'), "no tab is named in {self}");
        name.into()
    }

    /// The first line that holds `part`, leaving out those that tell of a removal.
    #[track_caller]
    pub fn line(&self, part: &str) -> &str {
        let Some(line) = self.present_lines().find(|line| line.contains(part)) else { panic!("no {part:?} in {self}") };
        line
    }

    /// The first ref at or after `part`, so the text of a row finds the row's own.
    #[track_caller]
    pub fn ref_of(&self, part: &str) -> String {
        let in_line = |line: &str| mark(&line[line.find(part)?..], "[ref=").or_else(|| mark(line, "[ref="));
        let Some(found) = self.present_lines().find_map(in_line) else { panic!("no ref for {part:?} in {self}") };
        found
    }

    /// The ref of the first `part` that follows `earlier`, such as the Delete button of one row.
    #[track_caller]
    pub fn ref_after(&self, earlier: &str, part: &str) -> String {
        let Some(start) = self.text.find(earlier) else { panic!("no {earlier:?} in {self}") };
        Self { text: self.text[start..].into(), ..self.clone() }.ref_of(part)
    }

    /// The places at which a snapshot can be continued, in order.
    pub fn continuations(&self) -> Vec<String> {
        self.text.lines().filter_map(|line| mark(line, "[from=")).collect()
    }

    fn present_lines(&self) -> impl Iterator<Item = &str> {
        let is_removal = |line: &str| line.strip_prefix("- ").is_some_and(|rest| rest.trim_start().starts_with("- "));
        self.text.lines().filter(move |line| !is_removal(line))
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert!(!self.is_error, "an error in {self}");
        self
    }

    #[track_caller]
    pub fn fails(self, code: &str) -> Self {
        assert!(self.is_error && self.code() == Some(code), "expected the error {code} in {self}");
        self
    }

    #[track_caller]
    pub fn has(self, part: &str) -> Self {
        assert!(self.text.contains(part), "no {part:?} in {self}");
        self
    }

    #[track_caller]
    pub fn has_all(self, parts: &[&str]) -> Self {
        let missing: Vec<_> = parts.iter().filter(|part| !self.text.contains(**part)).collect();
        assert!(missing.is_empty(), "no {missing:?} in {self}");
        self
    }

    #[track_caller]
    pub fn has_in(self, heading: &str, part: &str) -> Self {
        assert!(self.section(heading).contains(part), "no {part:?} under {heading} in {self}");
        self
    }

    /// Asserts that the first line with `part` also has `more`.
    #[track_caller]
    pub fn has_line(self, part: &str, more: &str) -> Self {
        assert!(self.line(part).contains(more), "no {more:?} beside {part:?} in {self}");
        self
    }

    #[track_caller]
    pub fn lacks(self, part: &str) -> Self {
        assert!(!self.text.contains(part), "an unwanted {part:?} in {self}");
        self
    }
}

fn mark(text: &str, opening: &str) -> Option<String> {
    Some(text.split_once(opening)?.1.split_once(']')?.0.into())
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the reply to {}\n{}", self.call, self.text)
    }
}
