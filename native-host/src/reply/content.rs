//! Results that are content from the page: paged to fit the reply, or saved whole to a file.

use base64::prelude::{BASE64_STANDARD, Engine};
use tabhand_home::disk::Mode;
use tabhand_protocol::args::ReadMode;
use tabhand_protocol::{Failure, Image, Operation, Picture, Quoted, Stop, counted, is_disruptive, width};

use super::{Wording, coded, escaped, fitting};
use crate::markdown;

/// Room for the line that says what was left out.
const NOTE_CHARS: usize = 250;

/// Whether the operation's result shares the reply's room.
pub(super) fn is_paged(operation: &Operation) -> bool {
    use Operation::*;
    let is_log = matches!(operation, ConsoleMessages(_) | NetworkRequests(_) | NetworkRequest(_));
    let is_list = matches!(operation, CookieList(_) | LocalList(_) | SessionList(_) | PageTools(_));
    is_log || is_list || matches!(operation, Read(_) | Paginate(_) | Evaluate(_) | CallPageTool(_))
}

impl Wording<'_> {
    /// Saves a file under the name that was given, else in the output folder under a dated form of `usual`.
    pub(super) fn save(&self, given: Option<&str>, usual: &str, content: &[u8]) -> Result<String, Failure> {
        Ok(self.workspace.save(&self.name(given, usual), content)?.display().to_string())
    }

    /// The same, for its owner alone to read.
    pub(super) fn save_private(&self, given: Option<&str>, usual: &str, content: &[u8]) -> Result<String, Failure> {
        Ok(self.workspace.save_as(&self.name(given, usual), content, Mode::Private)?.display().to_string())
    }

    fn name(&self, given: Option<&str>, usual: &str) -> String {
        given.map_or_else(|| self.workspace.dated(usual), str::to_owned)
    }

    /// Saves `whole` if the operation names a file, and gives `inline` otherwise.
    pub(super) fn saved_or(
        &self,
        operation: &Operation,
        whole: &str,
        inline: impl FnOnce() -> String,
    ) -> Result<String, Failure> {
        let Some(filename) = operation.filename() else { return Ok(inline()) };
        let may_hold_credentials = matches!(operation, Operation::NetworkRequest(_))
            || matches!(operation, Operation::ConsoleMessages(console) if console.reveal == Some(true));
        let mode = if may_hold_credentials { Mode::Private } else { Mode::Data };
        let path = self.workspace.save_as(filename, whole.as_bytes(), mode)?;
        Ok(format!("Saved {} to {}", counted(whole.chars().count(), "character"), path.display()))
    }

    pub(super) fn matches(
        &self,
        operation: &Operation,
        total: usize,
        shown: usize,
        text: &str,
    ) -> Result<String, Failure> {
        let count = match total {
            0 => "No match in what the page shows. Hidden content is not searched.".into(),
            1 => "1 match".into(),
            _ if shown == total => format!("{total} matches"),
            _ => format!("{shown} of {total} matches. Narrow the search, raise `maxResults`, or pass `filename`."),
        };
        Ok(format!("{count}\n{}", self.saved_or(operation, text, || text.to_owned())?).trim_end().to_owned())
    }

    pub(super) fn document(&self, operation: &Operation, html: &str, room: usize) -> Result<String, Failure> {
        let Operation::Read(read) = operation else { return Ok(String::new()) };
        let wants_article = read.mode.unwrap_or_default() == ReadMode::Article && read.target.is_none();
        let article = if wants_article { markdown::article(html) } else { None };
        let converted = markdown::convert(article.as_deref().unwrap_or(html));
        let text = converted
            .map_err(|error| Failure::Unsupported { why: format!("The page cannot be converted: {error}.") })?;

        let (offset, total) = (read.offset.unwrap_or(0) as usize, text.chars().count());
        if offset > 0 && offset >= total {
            return Err(Failure::argument("offset", format!("is past the end: the text has {total} characters")));
        }
        self.saved_or(operation, &text, || {
            let (quoted, taken) = block_quote(text.chars().skip(offset), room.saturating_sub(NOTE_CHARS));
            let end = offset + taken;
            let what = if article.is_some() { "The main article (mode=page has everything)" } else { "The text" };
            match total {
                0 => "There is nothing of that kind to read.".into(),
                _ if taken == total => format!("{what}:\n{quoted}"),
                _ if end == total => format!("{what}, from {offset} to its end:\n{quoted}"),
                _ => format!("{what}, {offset} to {end} of {total} characters. Continue with offset={end}.\n{quoted}"),
            }
        })
    }

    pub(super) fn collection(
        &self,
        operation: &Operation,
        items: &[String],
        pages: u32,
        stop: &Stop,
        room: usize,
    ) -> Result<String, Failure> {
        let (code, why) = match stop {
            Stop::End => (None, "there is no next control, and scrolling adds nothing".into()),
            Stop::NextDisabled => (None, "the next control is disabled".into()),
            Stop::NothingNew => (None, "the next control brought no new item".into()),
            Stop::MaxPages => (None, "`maxPages` was reached; call again to go on from here".into()),
            Stop::TimeLimit => (None, "the time limit was reached; call again to go on from here".into()),
            Stop::SizeLimit => (None, "the size limit was reached; call again to go on from here".into()),
            Stop::Failed(failure) => (Some(failure.code()), coded(failure).trim_end_matches('.').to_owned()),
        };
        let lines: Vec<_> = items.iter().map(|item| format!("- {item}\n")).collect();
        let inline = || {
            let shown = fitting(&lines, room.saturating_sub(2 * NOTE_CHARS + why.len()), |line| width(line)).len();
            let note = match lines.len() - shown {
                0 => String::new(),
                cut => {
                    format!("… {} did not fit. Start again with `filename` to get them all.", counted(cut, "more item"))
                }
            };
            lines[..shown].concat() + &note
        };
        // What was collected cost real navigations, so a file that cannot be written must not lose it.
        let body = self
            .saved_or(operation, &lines.concat(), inline)
            .unwrap_or_else(|f| format!("{}\n{}", coded(&f), inline()));
        let code = code.map_or(String::new(), |code| format!("{code}: "));
        let (items, pages) = (counted(items.len(), "item"), counted(pages as usize, "page"));
        Ok(format!("{code}Collected {items} from {pages}. Stopped: {why}.\n{body}").trim_end().to_owned())
    }

    pub(super) fn value(&self, operation: &Operation, json: &str, room: usize) -> Result<String, Failure> {
        self.saved_or(operation, json, || {
            let shown = fitting(json.chars().map(escaped), room.saturating_sub(NOTE_CHARS), |piece| width(piece));
            match json.chars().count() - shown.len() {
                0 => shown.concat(),
                cut => format!("{}\n… {cut} more characters. Return less, or pass `filename`.", shown.concat()),
            }
        })
    }

    pub(super) fn picture(
        &self,
        operation: &Operation,
        picture: Picture,
        images: &mut Vec<Image>,
    ) -> Result<String, Failure> {
        let Picture { image, css_width, css_height, cut_from } = picture;
        let scale = (f64::from(image.width) / css_width * 1000.0).round() / 1000.0;
        let (width, height) = (image.width, image.height);
        let mut text =
            format!("Screenshot, {width}×{height} px, of {css_width:.0}×{css_height:.0} CSS px (scale {scale})");
        if let Some(whole) = cut_from {
            text += &format!(". It is the top of {whole:.0} CSS px; scroll and take the viewport for the rest");
        }
        let Some(filename) = operation.filename() else {
            images.push(image);
            return Ok(text);
        };
        let bytes = BASE64_STANDARD.decode(&image.base64).map_err(|error| Failure::Browser {
            during: "the screenshot".into(),
            message: Quoted::new(error.to_string()),
        })?;
        Ok(format!("{text}. Saved to {}", self.workspace.save(filename, &bytes)?.display()))
    }
}

/// Quotes as much of `text` as fits, so that none of its lines can pass for one of the reply's own.
/// Gives the quotation and how many characters it took, ending at a line break where one is near.
pub(super) fn block_quote(text: impl Iterator<Item = char>, room: usize) -> (String, usize) {
    let (mut quoted, mut used, mut taken) = (String::from("> "), 2, 0);
    let mut last_break = None;
    for c in text {
        used += if c == '\n' { 3 } else { c.len_utf16() };
        if used > room && taken > 0 {
            if let Some((bytes, at)) = last_break.filter(|(_, at)| *at > taken / 2) {
                quoted.truncate(bytes);
                taken = at;
            }
            break;
        }
        taken += 1;
        match c {
            '\n' => {
                last_break = Some((quoted.len(), taken));
                quoted += "\n> ";
            }
            c if c != '\t' && is_disruptive(c) => quoted.push(' '),
            c => quoted.push(c),
        }
    }
    (quoted.replace("> \n", ">\n"), taken)
}

#[cfg(test)]
mod tests {
    use super::block_quote;

    #[test]
    fn a_quotation_cannot_hold_a_heading_of_the_reply() {
        let (quoted, taken) = block_quote("a\n\n### Error\u{2028}### Page".chars(), 100);
        assert_eq!((quoted.as_str(), taken), ("> a\n>\n> ### Error ### Page", 21));
    }

    #[test]
    fn pages_end_at_lines_and_miss_nothing() {
        let text = "first line\nsecond line\nthird line";
        let (first, taken) = block_quote(text.chars(), 32);
        assert_eq!(first, "> first line\n> second line");
        assert_eq!(block_quote(text.chars().skip(taken), 32).0, "> third line");
    }
}
