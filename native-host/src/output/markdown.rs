//! Turns the worker's plain HTML of a page into Markdown.

use dom_smoothie::{Config, Readability};
use htmd::HtmlToMarkdown;
use htmd::options::{BulletListMarker, Options};
use itertools::Itertools;

/// Readability takes seconds on more elements than this, and such a page is no article.
const ARTICLE_ELEMENTS: usize = 20_000;

pub fn convert(html: &str) -> std::io::Result<String> {
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    Ok(compact_tables(&HtmlToMarkdown::builder().options(options).build().convert(html)?))
}

/// The HTML of the page's main article, if it has one.
pub fn article(html: &str) -> Option<String> {
    let config = Config { max_elements_to_parse: ARTICLE_ELEMENTS, keep_classes: true, ..Config::default() };
    let article = Readability::new(html, None, Some(config)).ok()?.parse().ok()?;
    (!article.text_content.trim().is_empty()).then(|| article.content.to_string())
}

/// Removes the padding that lines up a table's columns, which costs tokens and tells an agent nothing.
fn compact_tables(markdown: &str) -> String {
    let mut fenced = false;
    let mut lines = markdown.lines().map(|line| {
        fenced ^= line.trim_start().starts_with("```");
        if fenced || !line.starts_with("| ") || !line.ends_with('|') {
            return line.to_owned();
        }
        let is_rule = line.bytes().all(|byte| matches!(byte, b'|' | b'-' | b' '));
        let words = line.split(' ').filter(|word| !word.is_empty());
        words.map(|word| if is_rule && word.starts_with("---") { "---" } else { word }).join(" ")
    });
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn tables_are_not_padded() {
        let html = "<table><thead><tr><th>Name</th><th>N</th></tr></thead>\
                    <tbody><tr><td>A long name</td><td>1</td></tr></tbody></table>";
        assert_eq!(super::convert(html).unwrap(), "| Name | N |\n| --- | - |\n| A long name | 1 |");
    }
}
