//! Searches the text of a PDF's pages.

use std::ops::Range;
use std::time::Instant;

use itertools::Itertools;
use tabhand_snapshot::Pattern;

use super::Extract;
use super::reader::TIME;
use crate::output::wrapped::Unwrapped;

/// How many characters are shown of a match and on each side of it.
const AROUND: usize = 80;

#[derive(Default)]
pub struct Matches {
    pub total: usize,
    /// The first ones: each one's page, and the text around it.
    pub shown: Vec<(usize, String)>,
}

/// Pages that it has no time for are taken out of `extract`, so that the reply tells of them as of any unread ones.
pub fn search(extract: &mut Extract, pattern: &Pattern, most: usize) -> Matches {
    let (mut matches, began) = (Matches::default(), Instant::now());
    for (index, page) in extract.pages.iter().enumerate() {
        if began.elapsed() > TIME / 2 {
            extract.pages.truncate(index.max(1));
            extract.stop = None;
            break;
        }
        let places = places(&page.text, pattern);
        matches.total += places.len();
        let shown = places.into_iter().take(most - matches.shown.len());
        matches.shown.extend(shown.map(|place| (page.number, context(&page.text, place))));
    }
    matches
}

/// A text is found across the ends of lines. A regex is held against each line, as in a page.
fn places(text: &str, pattern: &Pattern) -> Vec<Range<usize>> {
    match pattern {
        Pattern::Text(wanted) => {
            let is_meant = |place: &Range<usize>| {
                let found = &text[place.clone()];
                let is_spaced_out = found
                    .split_whitespace()
                    .all(|piece| piece.chars().nth(1).is_none() && piece.starts_with(char::is_alphabetic));
                found.contains('\n')
                    || is_spaced_out
                    || found.split_whitespace().join(" ").to_lowercase() == wanted.trim()
            };
            Unwrapped::in_lower_case(text).places(wanted).filter(is_meant).collect()
        }
        Pattern::Regex(regex) => {
            let lines =
                text.split_inclusive('\n').scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)));
            let in_line = |(start, line): (usize, &str)| {
                let found = regex.find_iter(line.trim_end()).filter(|found| !found.is_empty());
                found.map(|found| start + found.start()..start + found.end()).collect_vec()
            };
            lines.flat_map(in_line).collect()
        }
    }
}

fn context(text: &str, place: Range<usize>) -> String {
    let start = text[..place.start].char_indices().nth_back(AROUND).map_or(0, |(at, _)| at);
    let end = text[place.start..].char_indices().nth(2 * AROUND).map_or(text.len(), |(at, _)| place.start + at);
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", ellipsis(start > 0), text[start..end].split_whitespace().join(" "), ellipsis(end < text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_found_across_lines_but_not_across_words() {
        let text = "İs the infor-\nmation well-\nknown to the rapist?\n東京都の\n天気\tTotal  due\n- 5 S U M";
        let found = |pattern| places(text, &pattern).into_iter().map(|place| &text[place]).collect_vec();
        for (wanted, expected) in [
            ("Information", &["infor-\nmation"][..]),
            ("well-known to", &["well-\nknown to"]),
            ("therapist", &[]),
            ("都の天気", &["都の\n天気"]),
            ("total due", &["Total  due"]),
            ("sum", &["S U M"]),
            ("the", &["the", "the"]),
            ("-", &["-", "-", "-"]),
        ] {
            assert_eq!(found(Pattern::text(wanted)), expected, "{wanted}");
        }
        assert_eq!(found(Pattern::regex("^[mk]\\w+").unwrap()), ["mation", "known"]);
    }
}
