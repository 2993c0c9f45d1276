//! Words for the text of a PDF, and for what was found in it.

use tabhand_protocol::{Failure, Outcome, PageRanges, after, bare_or_quoted, clip, counted, width};

use super::content::{self, block_quote, saved_or, whole_text};
use super::{coded, fitting};
use crate::output::pdf::{Extract, Matches, Page, Reading};
use crate::output::report::SavedFile;

/// Room for the lines that say what was read and what was not.
const NOTES_CHARS: usize = 900;

pub(super) fn left_out(why: &Failure) -> String {
    format!("The PDF in the page was not searched. {}", coded(why))
}

/// All of it, for `filename`.
pub fn whole_pdf_text(Reading { extract, matches, around, .. }: &Reading) -> String {
    let Some(matches) = matches else {
        return extract.pages.iter().map(|page| format!("## {}\n\n{}\n\n", heading(page), page.text)).collect();
    };
    let around = around.as_deref().and_then(whole_text).filter(|text| !text.is_empty());
    around.map(|text| text + "\n").into_iter().chain(matches.shown.iter().map(match_line)).collect()
}

pub(super) fn reading(reading: &Reading, file: Option<&SavedFile>, room: usize) -> String {
    let Reading { extract, within, offset, matches, around } = reading;
    let room = room.saturating_sub(NOTES_CHARS).max(room / 4);
    let what = format!("PDF of {}{}", counted(extract.total, "page"), after(" in ", within.as_ref()));
    let whole = (extract.pages.last().map_or(0, |page| page.number) + 1, 0);
    let text = match (matches, file) {
        (Some(matches), _) => {
            let in_page = match around.as_deref() {
                Some(Outcome::Found { total: total @ 1.., shown, text }) => {
                    let text = if file.is_some() { "" } else { text };
                    format!("\nIn the page around it: {}", content::matches(*total, *shown, text, None))
                }
                _ => String::new(),
            };
            let (count, lines) = found(matches, file, room.saturating_sub(width(&in_page)));
            format!("{count} in the {what}.{}\n{lines}", coverage(extract, whole)).trim_end().to_owned() + &in_page
        }
        (None, Some(_)) => format!("{what}.{}\n{}", coverage(extract, whole), saved_or(file, String::new)),
        (None, None) => {
            let (text, next) = pages(&extract.pages, *offset, room);
            let hint = if within.is_some() { " mode=page reads the page around it." } else { "" };
            format!("{what}.{}{hint}{text}", coverage(extract, next.unwrap_or(whole)))
        }
    };
    text.trim_end().to_owned()
}

fn heading(page: &Page) -> String {
    let remark = match (page.text.is_empty(), page.has_picture, page.unknown) {
        (true, true, _) => {
            " has no text, only pictures, as a scan has. browser_take_screenshot shows what is in view.".into()
        }
        (true, false, _) => " has no text.".into(),
        (.., 0) => String::new(),
        (.., unknown) => format!(", with \u{fffd} for {} that its fonts do not name", counted(unknown, "character")),
    };
    format!("Page {}{remark}", page.number)
}

/// The pages that fit; and the page and character to go on from, if that is not all of them.
fn pages(pages: &[Page], offset: usize, room: usize) -> (String, Option<(usize, usize)>) {
    let (mut text, mut left) = (String::new(), room);
    for page in pages {
        let (is_first, heading) = (text.is_empty(), heading(page));
        let offset = if is_first { offset } else { 0 };
        let (quoted, taken) = block_quote(page.text.chars().skip(offset), left.saturating_sub(heading.len() + 3));
        let is_whole = offset + taken == page.text.chars().count();
        let section = if page.text.is_empty() { format!("\n{heading}") } else { format!("\n{heading}:\n{quoted}") };
        // Only a page that is longer than a whole reply is cut.
        if !is_first && (!is_whole || width(&section) > left) {
            return (text, Some((page.number, 0)));
        }
        (text, left) = (text + &section, left.saturating_sub(width(&section)));
        if !is_whole {
            return (text, Some((page.number, offset + taken)));
        }
    }
    (text, None)
}

/// Which pages the reply covers, and how to get those from `next` on.
fn coverage(Extract { total, wanted, pages, stop }: &Extract, (next, offset): (usize, usize)) -> String {
    let named = |ranges: &PageRanges| clip(&ranges.to_string(), 100);
    let (covered, mut rest) = (wanted.within(1..=next - usize::from(offset == 0)), wanted.within(next..=*total));
    let mut said = String::new();
    if covered.iter().count() < *total || offset > 0 {
        said += &format!(
            " This covers {}{}.",
            if offset > 0 {
                "a part of page "
            } else if covered.iter().nth(1).is_none() {
                "page "
            } else {
                "pages "
            },
            named(&covered)
        );
    }
    let (read, unread): (Vec<_>, Vec<_>) = pages.iter().partition(|page| page.number < next);
    let empty = PageRanges::of(read.iter().filter(|page| page.text.is_empty()).map(|page| page.number));
    if !empty.is_empty() {
        said += &format!(" Pages with no text: {}.", named(&empty));
    }
    let failed = rest.iter().next().zip(stop.as_ref()).filter(|_| unread.is_empty());
    if let Some((page, why)) = failed {
        said += &format!(" Reading stopped at page {page}. {}", coded(why));
        // A limit may have been used up by the pages before it.
        rest = rest.within(page + usize::from(*why == Failure::PdfDamaged)..=*total);
    }
    if !rest.is_empty() {
        said +=
            &format!(" Continue with pages={}{}.", named(&rest), after(" and offset=", (offset > 0).then_some(offset)));
    }
    said
}

fn match_line((page, context): &(usize, String)) -> String {
    format!("- Page {page}: {}\n", bare_or_quoted(context))
}

fn found(Matches { total, shown }: &Matches, file: Option<&SavedFile>, room: usize) -> (String, String) {
    let lines =
        fitting(shown.iter().map(match_line), if file.is_some() { usize::MAX } else { room }, |line| width(line));
    let count = match (*total, lines.len()) {
        (0, _) => "No match".into(),
        (1, 1) => "1 match".into(),
        (total, shown) if shown == total => format!("{total} matches"),
        (total, shown) => format!("{shown} of {total} matches"),
    };
    let more = if lines.len() < *total { "For the others, pass `pages`, `maxResults` or `filename`." } else { "" };
    (count, saved_or(file, || lines.concat() + more))
}
