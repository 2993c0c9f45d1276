//! Typing text into fields and editors, and pressing single keys.

use tabhand_protocol::args::{PressKey, Type};
use tabhand_protocol::{Entry, Failure, Holds, Outcome, Quoted};
use tabhand_snapshot::{Flags, Node, NodeId, collapse};

use crate::access::{GrantedTab, is_reaction};
use crate::agents::opened_tabs;
use crate::debugger::cdp::keys;
use crate::debugger::cdp::probe::Caret;
use crate::debugger::{Act, probe};
use crate::page::{
    Element, FocusedField, Inspection, Need, changes, clipboard, input_check, keyboard, settle, targets,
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
    let field = targets::field_of(tab, &targets::wait_for(tab, &request.target).await?).await?;
    let entry = enter_text(tab, &field, &request.text, request.slowly == Some(true)).await?;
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

/// Replaces a field's text, or with `slowly` adds to it key by key. Then reads it back.
pub async fn enter_text(tab: &GrantedTab<Act>, field: &Element, text: &str, slowly: bool) -> Result<Entry> {
    let text = &text.replace("\r\n", "\n");
    if slowly && text.chars().count() > KEYSTROKES {
        return Err(Failure::argument("slowly", format!("takes at most {KEYSTROKES} characters")));
    }
    opened_tabs::note_typing(tab.id()).await;
    let (before, boxes) = settle::after(tab, &field.frame, write(tab, field, text, slowly)).await?;
    let (element, had) = (before.label.clone(), before.node().unmasked_value());
    if boxes.len() > 1 {
        return Ok(Entry { element, holds: read_boxes(field, &boxes, text).await? });
    }
    let after = read_back(field).await?;
    let is_right = |node: Node| {
        let now = node.unmasked_value();
        if slowly {
            same(node, &now.replacen(text, "", 1), &had) && now.contains(text.trim())
        } else {
            same(node, &now, text)
        }
    };
    let ignored =
        |node: Node| !is_right(node) && (node.unmasked_value() == had || node.unmasked_value().trim().is_empty());
    let Some(after) = after else { return Ok(Entry { element, holds: Holds::Unread }) };
    let node = after.node();
    let shown =
        (!node.is_secret() && !before.node().is_secret()).then(|| Quoted::new(node.unmasked_value().trim_end()));
    // A mask that formats the text may arrive at what the field held already.
    let letters =
        |text: &str| text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
    match () {
        () if is_right(node) => Ok(Entry { element, holds: Holds::AsTyped }),
        () if ignored(node) && (letters(&node.unmasked_value()) != letters(text) || letters(text).is_empty()) => {
            Err(Failure::TextRejected { element, holds: shown })
        }
        () => Ok(Entry { element, holds: Holds::Other(shown) }),
    }
}

/// What the boxes of a code hold together.
async fn read_boxes(first: &Element, boxes: &[NodeId], text: &str) -> Result<Holds> {
    let (mut held, mut is_secret) = (String::new(), false);
    for id in boxes {
        let Some(after) = read_back(&first.beside(*id)).await? else { return Ok(Holds::Unread) };
        held += &after.node().unmasked_value();
        is_secret |= after.node().is_secret();
    }
    Ok(if held == text { Holds::Spread } else { Holds::Other((!is_secret).then(|| Quoted::new(held))) })
}

/// One of the boxes of a code, which passes the focus on with each character.
fn is_one_box(field: Node) -> bool {
    field.attr("maxlength") == Some("1")
}

/// Editors keep lines as blocks and spaces as they please, so only their lines' words are compared.
fn same(field: Node, held: &str, wanted: &str) -> bool {
    let lines = |text: &str| text.lines().map(collapse).filter(|line| !line.is_empty()).collect::<Vec<_>>();
    match field.tag() {
        "input" if field.input_type() == "color" => held.eq_ignore_ascii_case(wanted),
        "input" | "textarea" => held == wanted,
        _ => lines(held) == lines(wanted),
    }
}

/// `None` if the page has moved on.
pub async fn read_back(field: &Element) -> Result<Option<Inspection>> {
    match field.unchecked().inspect_up_to(EDITOR_NODES).await {
        Err(failure) if is_reaction(&failure) => Ok(None),
        other => other.map(Some),
    }
}

/// Puts the text in, and gives the field as it was before, with the boxes over which the text was spread.
async fn write(tab: &GrantedTab<Act>, field: &Element, text: &str, append: bool) -> Result<(Inspection, Vec<NodeId>)> {
    let (_, before) = field.reach(Need::Focus).await?;
    let (node, element) = (before.node(), before.label.clone());
    let is_editor = node.has(Flags::EDITABLE)
        || (!matches!(node.tag(), "input" | "textarea") && matches!(node.role(), "textbox" | "searchbox"));
    if !is_editor && !node.is_text_field() {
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
    if let Some((_, form)) = PICKERS.iter().find(|(kind, _)| *kind == node.input_type()) {
        changes::acted_on(tab, field.key());
        return match tab.ask(&field.frame, probe::SetValue { id: field.id, value: text.trim().to_owned() }).await? {
            true => Ok((before, Vec::new())),
            false => Err(Failure::WrongForm { element, form: (*form).into() }),
        };
    }

    let mut focused = FocusedField::begin(tab, field, &before, if append { Caret::End } else { Caret::All }).await?;
    if is_editor && !append {
        // An editor's own command also selects the lines that it has not rendered.
        focused.press("ControlOrMeta+a").await?;
    }
    let is_empty = node.unmasked_value().trim().is_empty();
    if !append && (text.is_empty() || (is_editor && !is_empty)) {
        focused.press("Backspace").await?;
    }
    // Suggestions often listen for keys, not for input. So a plain field gets its last character as a real key.
    let last = text.len() - usize::from(!is_editor && text.ends_with(|c: char| c.is_ascii_graphic()));
    let (inserted, typed) =
        text.split_at(if append || (is_one_box(node) && text.len() <= KEYSTROKES) { 0 } else { last });
    if !inserted.is_empty() {
        focused.insert(inserted).await?;
    }
    focused.type_keys(typed).await?;
    Ok((before, std::mem::take(&mut focused.boxes)))
}
