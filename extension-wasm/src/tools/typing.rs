//! Typing text into fields and editors, and pressing single keys.

use tabhand_protocol::args::{PressKey, TextPlace, Type};
use tabhand_protocol::{Entry, Failure, Holds, Outcome, Quoted};
use tabhand_snapshot::{Flags, Node};

use super::{editing, slider, split_value};
use crate::access::{GrantedTab, is_reaction};
use crate::agents::opened_tabs;
use crate::debugger::cdp::keys;
use crate::debugger::cdp::pointer::Gesture;
use crate::debugger::cdp::probe::Caret;
use crate::debugger::{Act, probe};
use crate::page::{
    Element, FocusedField, Inspection, Need, changes, clipboard, input_check, keyboard, mouse, settle, targets,
};
use crate::platform::{Result, chrome};

/// The longest text that is typed key by key.
const KEYSTROKES: usize = 2000;

/// About the most nodes of an editor that are read back.
const EDITOR_NODES: usize = 200_000;

/// The inputs that take no typed text, with the form of their values.
const PICKERS: [(&str, &str); 7] = [
    ("color", "#rrggbb"),
    ("date", "YYYY-MM-DD"),
    ("datetime-local", "YYYY-MM-DDTHH:MM"),
    ("month", "YYYY-MM"),
    ("range", "a number"),
    ("time", "HH:MM"),
    ("week", "YYYY-Www"),
];

/// Where text goes, and how. By default it replaces all that is there.
#[derive(Clone, Copy, Default)]
pub struct Manner<'a> {
    pub at: Option<TextPlace>,
    /// The piece in whose place it goes.
    pub replace: Option<&'a str>,
    /// Key by key. With no place given, at the caret of a field that has the focus, and else at the end.
    pub slowly: bool,
    /// Leaves the field for a moment afterwards, upon which a page checks its value.
    pub commits: bool,
}

impl Manner<'_> {
    fn has_place(self) -> bool {
        self.at.is_some() || self.replace.is_some()
    }

    pub fn replaces_all(self) -> bool {
        !self.has_place() && !self.slowly
    }
}

pub async fn press_key(tab: &GrantedTab<Act>, request: &PressKey) -> Result<Outcome> {
    let shortcut = keys::clipboard_shortcut(&keys::chord(&request.key, chrome::is_mac())?);
    let (frame, focused) = targets::focused(tab).await?;
    let is_secret =
        focused.as_ref().is_some_and(|focused| focused.node().is_secret()) && request.key.chars().count() == 1;
    focused.iter().for_each(|focused| changes::acted_on(tab, focused.node().key()));
    opened_tabs::note_typing(tab.id()).await;
    match shortcut {
        Some(shortcut) => settle::after(tab, &frame, clipboard::press(tab, &frame, focused.as_ref(), shortcut)).await?,
        None => {
            settle::after(
                tab,
                &frame,
                input_check::delivered(tab, &frame, "keydown", keyboard::press(tab, &request.key)),
            )
            .await?
        }
    }
    Ok(Outcome::Pressed {
        key: Quoted::new(if is_secret { "•" } else { &request.key }),
        on: focused.map(|focused| focused.label),
    })
}

pub async fn type_text(tab: &GrantedTab<Act>, request: &Type) -> Result<Outcome> {
    let replace = request.replace.as_ref().map(|piece| piece.replace("\r\n", "\n")).filter(|piece| !piece.is_empty());
    if replace.is_some() && request.at.is_some() {
        return Err(Failure::argument("at", "cannot be combined with `replace`"));
    }
    if replace.is_none() && request.replace.is_some() && request.at.is_none() {
        return Err(Failure::argument("replace", "is empty. Leave it out to replace all the text"));
    }
    let field = targets::field_of(tab, &targets::wait_for(tab, &request.target).await?).await?;
    let manner =
        Manner { at: request.at, replace: replace.as_deref(), slowly: request.slowly == Some(true), commits: false };
    let entry = enter_text(tab, &field, &request.text, manner).await?;
    // A field that holds something else is still submitted, since masks reformat; one that is gone cannot be.
    let submitted = request.submit == Some(true) && entry.holds != Holds::Unread;
    if submitted {
        settle::after(tab, &field.frame, async {
            let seen = field.unchecked().inspect().await?;
            let mut focused = FocusedField::begin(tab, &field, &seen, Caret::Keep).await?;
            input_check::delivered(tab, &field.frame, "keydown", focused.press("Enter")).await
        })
        .await?;
    }
    Ok(Outcome::Entered { entry, submitted })
}

/// Puts text into a field of any kind, and reads it back.
pub async fn enter_text(tab: &GrantedTab<Act>, field: &Element, text: &str, manner: Manner<'_>) -> Result<Entry> {
    let text = &text.replace("\r\n", "\n");
    if manner.slowly && text.chars().count() > KEYSTROKES {
        return Err(Failure::argument("slowly", format!("takes at most {KEYSTROKES} characters")));
    }
    let boxes = tab.ask(&field.frame, probe::SplitBoxes { id: field.id });
    let (seen, boxes, ()) = futures::join!(field.inspect(), boxes, opened_tabs::note_typing(tab.id()));
    let (seen, boxes) = (seen?, boxes?);
    let node = seen.node();
    let is_picker = PICKERS.iter().any(|(kind, _)| *kind == node.input_type());
    let is_slider = node.role() == "slider" && node.tag() != "input";
    let has_segments = matches!(node.role(), "spinbutton" | "group") && !split_value::segments(node).is_empty();
    if manner.has_place() && (is_picker || is_slider || has_segments) {
        return Err(Failure::wrong(seen.label, "takes only a whole value, with no `at` or `replace`"));
    }
    if is_slider {
        return Box::pin(slider::slide(tab, field, text)).await;
    }
    if has_segments {
        return Box::pin(split_value::enter_segments(tab, field, &seen, text)).await;
    }
    if node.is_editor() || manner.has_place() {
        return Box::pin(editing::edit(tab, field, text, manner)).await;
    }
    if boxes.len() > 1
        && !is_picker
        && (!manner.slowly || boxes[0].length == 1 || node.unmasked_value().is_empty())
        && let Some(entry) = Box::pin(split_value::enter_code(tab, field, &boxes, text)).await?
    {
        return Ok(entry);
    }
    // An empty box may hold a part of the text by now, from being tried as the first of a code.
    let appends = manner.slowly && !node.unmasked_value().is_empty();
    let caret = if appends { Caret::End } else { Caret::All };
    settle::after(tab, &field.frame, write(tab, field, text, manner, caret)).await?;
    // A number widget keeps its limits and its step only as it is left.
    if !is_picker && !manner.slowly && !suggests(node) && (manner.commits || node.attr("role") == Some("spinbutton")) {
        let leaving = tab.ask(&field.frame, probe::LeaveField { id: field.id, back: true });
        match settle::after(tab, &field.frame, leaving).await {
            Err(failure) if !is_reaction(&failure) => return Err(failure),
            _ => {}
        }
    }
    judge(field, &seen, text, appends).await
}

/// Compares what a native field holds with what it should.
async fn judge(field: &Element, before: &Inspection, text: &str, appends: bool) -> Result<Entry> {
    let (element, had) = (before.label.clone(), before.node().unmasked_value());
    let Some(after) = read_back(field).await? else { return Ok(Entry { element, holds: Holds::Unread }) };
    let (node, now) = (after.node(), after.node().unmasked_value());
    let is_right = match node.input_type() {
        "color" => now.eq_ignore_ascii_case(text),
        "range" => now.parse::<f64>().ok() == text.trim().parse().ok(),
        _ if appends => now.match_indices(text).any(|(at, _)| [&now[..at], &now[at + text.len()..]].concat() == had),
        _ => now == text,
    };
    let is_secret = node.is_secret() || before.node().is_secret();
    // A mask that formats the text may arrive at what the field held already.
    let letters =
        |text: &str| text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
    let is_ignored =
        (now == had || now.trim().is_empty()) && (letters(&now) != letters(text) || letters(text).is_empty());
    match () {
        () if is_right => Ok(Entry { element, holds: Holds::AsTyped }),
        () if is_ignored => {
            Err(Failure::TextRejected { element, holds: (!is_secret).then(|| Quoted::new(now.trim_end())) })
        }
        () if is_secret => Ok(Entry { element, holds: Holds::Other(None) }),
        () => {
            Ok(Entry { element, holds: editing::difference(&now, &[if appends { &had } else { "" }, text].concat()) })
        }
    }
}

/// `None` if the page has moved on.
pub async fn read_back(field: &Element) -> Result<Option<Inspection>> {
    match field.unchecked().inspect_up_to(EDITOR_NODES).await {
        Err(failure) if is_reaction(&failure) => Ok(None),
        other => other.map(Some),
    }
}

/// Whether a field says that a list of the page's own opens below it.
fn suggests(field: Node) -> bool {
    let says = |name| field.attr(name).is_some_and(|value| value != "false" && value != "none");
    let is_in_combobox = field.and_ancestors().take(3).any(|above| above.attr("role") == Some("combobox"));
    field.tag() == "input" && (is_in_combobox || says("aria-autocomplete") || says("aria-haspopup"))
}

/// Waits until a field can take text, and gives it as it is before any has gone in.
pub async fn prepare(tab: &GrantedTab<Act>, field: &Element, manner: Manner<'_>) -> Result<Inspection> {
    let (_, before) = field.reach(Need::Focus).await?;
    let (node, element) = (before.node(), before.label.clone());
    if !node.is_editor() && !node.is_text_field() {
        let advice = if node.role() == "combobox" {
            "browser_select_option chooses in it"
        } else {
            "browser_click and browser_press_key can work it"
        };
        return Err(Failure::wrong(element, format!("takes no text; {advice}")));
    }
    if node.is_readonly() {
        return Err(Failure::Disabled { element, state: "read-only; a click on it may open a picker".into() });
    }
    // A person clicks into a field before they type, and some lists wait for that. A click would move the caret.
    let awaits_click =
        suggests(node) || (node.role() == "textbox" && node.tag() == "input" && node.has(Flags::LISTENS));
    let is_open = node.and_ancestors().take(3).any(|above| above.attr("aria-expanded") == Some("true"));
    let keeps_caret = !manner.replaces_all() && !node.unmasked_value().is_empty();
    let is_picker = PICKERS.iter().any(|(kind, _)| *kind == node.input_type());
    if awaits_click && !is_open && !keeps_caret && !is_picker && field.point_now().await?.is_some() {
        mouse::perform(tab, field, Gesture::CLICK).await?;
    }
    Ok(before)
}

/// Puts the text into a native field.
async fn write(tab: &GrantedTab<Act>, field: &Element, text: &str, manner: Manner<'_>, caret: Caret) -> Result<()> {
    let before = prepare(tab, field, manner).await?;
    if let Some((_, form)) = PICKERS.iter().find(|(kind, _)| *kind == before.node().input_type()) {
        changes::acted_on(tab, field.key());
        return match tab.ask(&field.frame, probe::SetValue { id: field.id, value: text.trim().to_owned() }).await? {
            true => Ok(()),
            false => Err(Failure::WrongForm { element: before.label, form: (*form).into() }),
        };
    }
    let mut focused = FocusedField::begin(tab, field, &before, caret).await?;
    match text {
        _ if manner.slowly => focused.type_keys(text).await,
        "" => focused.press("Backspace").await,
        _ => focused.insert_ending_with_key(text).await,
    }
}
