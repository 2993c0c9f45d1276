//! The URL patterns of network rules: Playwright's globs, and regular expressions.

use regex_lite::Regex;

use crate::platform::prelude::*;

#[derive(Debug, Clone)]
pub struct Pattern(Regex);

impl Pattern {
    /// `*` stays within a part of the path, `**` does not, and `{a,b}` is either. A glob that begins with `/` is held
    /// against the path on any host, unless it reads as `/regex/flags`.
    pub fn parse(given: &str) -> Result<Self, Failure> {
        let invalid = |problem: String| Failure::argument("pattern", problem);
        let literal = given.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
        let source = match literal.filter(|(body, flags)| !body.is_empty() && matches!(*flags, "" | "i")) {
            Some((body, "")) => body.to_owned(),
            Some((body, _)) => format!("(?i){body}"),
            None if given.trim().is_empty() => return Err(invalid("is empty".into())),
            None => glob(given).ok_or_else(|| invalid("has a brace without its partner".into()))?,
        };
        Regex::new(&source).map(Self).map_err(|error| invalid(format!("is not a valid regular expression: {error}")))
    }

    pub fn matches(&self, url: &str) -> bool {
        self.0.is_match(url)
    }
}

fn glob(given: &str) -> Option<String> {
    let mut source = String::from(if given.starts_with('/') { "^[a-z]+://[^/]+" } else { "^" });
    let (mut chars, mut depth) = (given.chars().peekable(), 0u32);
    while let Some(c) = chars.next() {
        match c {
            // `/**/` can also stand for a single slash.
            '*' if chars.next_if_eq(&'*').is_some() => {
                source += if source.ends_with('/') && chars.next_if_eq(&'/').is_some() { "(.*/)?" } else { ".*" };
            }
            '*' => source += "[^/]*",
            '{' => (depth, source) = (depth + 1, source + "("),
            '}' => (depth, source) = (depth.checked_sub(1)?, source + ")"),
            ',' if depth > 0 => source += "|",
            '\\' => source += &regex_lite::escape(&chars.next().unwrap_or(c).to_string()),
            c => source += &regex_lite::escape(&c.to_string()),
        }
    }
    (depth == 0).then(|| source + "$")
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn globs_and_regexes() {
        let fits = |pattern| Pattern::parse(pattern).unwrap().matches("https://a.test/api/v1/cat.png?s=2");
        for pattern in
            ["**/*.{png,jpg}?*", "**/api/**", "/api/v1/**/cat*", "https://a.test/*/*/*", r"/v\d/CAT/i", "/api/"]
        {
            assert!(fits(pattern), "{pattern}");
        }
        for pattern in ["**/cat.png", "*/cat*", "**/api/*", "/v1/**", "**/cat.pn?*", "/CAT/"] {
            assert!(!fits(pattern), "{pattern}");
        }
        for pattern in ["", "**/{a", "a}", "/(/"] {
            assert_eq!(Pattern::parse(pattern).unwrap_err().code(), "invalid-argument", "{pattern}");
        }
    }
}
