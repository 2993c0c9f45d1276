//! Filling several fields, and checking at the end that each has kept its value.

use tabhand_protocol::args::{FieldType, FillForm, FormField};
use tabhand_protocol::{Entry, Holds, Quoted};
use tabhand_snapshot::Node;

use super::options::{self, Choice};
use super::select::choose;
use super::split_value::segments;
use super::typing::{Manner, enter_text, read_back};
use crate::access::GrantedTab;
use crate::agents::opened_tabs;
use crate::debugger::cdp::pointer::Gesture;
use crate::debugger::cdp::probe::Caret;
use crate::debugger::{Act, probe};
use crate::page::{Element, FocusedField, Inspection, mouse, settle, targets};
use crate::platform::prelude::*;

const MOST_FIELDS: usize = 100;

pub async fn fill_form(tab: &GrantedTab<Act>, request: &FillForm) -> Result<Outcome> {
    if !(1..=MOST_FIELDS).contains(&request.fields.len()) {
        return Err(Failure::argument("fields", format!("must hold 1 to {MOST_FIELDS} fields")));
    }
    opened_tabs::note_typing(tab.id()).await;
    let (mut fields, mut filled) = (Vec::new(), Vec::<Filled>::new());
    for (index, asked) in request.fields.iter().enumerate() {
        let last = filled.last().map(|filled| &filled.field);
        match Box::pin(fill(tab, asked, last, index + 1 == request.fields.len())).await {
            Ok((entry, field, before)) => {
                fields.push(Ok(entry));
                filled.retain(|earlier| earlier.field.key() != field.key());
                // Nothing comes after the last field that could change it.
                if index + 1 < request.fields.len()
                    && let Ok(Some(after)) = read_back(&field).await
                {
                    filled.push(Filled { index, field, before, after: content(after.node()) });
                }
            }
            // Later fields often depend on earlier ones, and each failure can take the whole action timeout.
            Err(failure) => {
                fields.push(Err(failure));
                break;
            }
        }
    }
    let changes = join_all(filled.iter().map(Filled::change)).await;
    for (filled, change) in filled.iter().zip(changes) {
        change.into_iter().for_each(|change| fields[filled.index] = change);
    }
    Ok(Outcome::Form { fields })
}

/// A field, and its content before and just after it was filled.
struct Filled {
    index: usize,
    field: Element,
    before: String,
    after: String,
}

impl Filled {
    /// What to tell instead, if the page has changed the field since: as it lost the focus, or in answer to a later one.
    async fn change(&self) -> Option<Result<Entry>> {
        let seen = read_back(&self.field).await.ok()??;
        let (node, now, element) = (seen.node(), content(seen.node()), seen.label.clone());
        // Such a widget may show its choice beside its input, and empty that.
        if now == self.after || (now.is_empty() && node.role() == "combobox" && node.tag() != "select") {
            return None;
        }
        let holds = (!node.is_secret()).then(|| Quoted::new(&now));
        Some(match now == self.before || now.is_empty() || node.is_checkable() || node.tag() == "select" {
            true => Err(Failure::Reverted { element, holds }),
            false => Ok(Entry { element, holds: Holds::Other(holds) }),
        })
    }
}

fn content(field: Node) -> String {
    match field.role() {
        _ if field.is_checkable() => if field.checked() == Some(true) { "checked" } else { "unchecked" }.into(),
        role if role == "listbox" || field.tag() == "select" => {
            field.chosen_options().map(Node::name).collect::<Vec<_>>().join(", ")
        }
        "slider" if field.tag() != "input" => field.value(),
        _ => field.unmasked_value(),
    }
}

fn is_radio_group(field: Node) -> bool {
    field.role() != "radio" && field.and_descendants().any(|node| node.role() == "radio")
}

/// The types that a call may give for a field, the best first.
fn types_of(field: Node) -> &'static [FieldType] {
    use FieldType::*;
    let suggests = ["aria-haspopup", "aria-autocomplete", "list"].iter().any(|name| field.attr(name).is_some());
    match field.role() {
        "radio" | "menuitemradio" => &[Radio, Checkbox],
        _ if field.is_checkable() => &[Checkbox, Radio],
        "group" if !segments(field).is_empty() => &[Textbox],
        _ if is_radio_group(field) => &[Radio],
        "slider" if field.tag() == "input" => &[Slider, Textbox],
        "slider" => &[Slider],
        "spinbutton" => &[Textbox, Slider],
        role if role == "listbox" || field.tag() == "select" => &[Combobox],
        role if role == "combobox" || suggests => &[Combobox, Textbox],
        _ => &[Textbox],
    }
}

/// Gives what to tell, the field that took the value, and its content before.
async fn fill(
    tab: &GrantedTab<Act>,
    asked: &FormField,
    previous: Option<&Element>,
    is_last: bool,
) -> Result<(Entry, Element, String)> {
    let named = targets::wait_for(tab, &asked.target).await?;
    let mut field = targets::field_of(tab, &named).await?;
    let mut seen = field.inspect().await?;
    // The input inside a combobox need not say that it belongs to one.
    let is_combobox = asked.r#type == FieldType::Combobox
        && ((field.id != named.id && types_of(named.inspect().await?.node()).contains(&FieldType::Combobox))
            || tab.ask(&field.frame, probe::HasUnmarkedList { id: field.id }).await?);
    let types = types_of(seen.node());
    if !types.contains(&asked.r#type) && !is_combobox {
        let [given, fitting] = [asked.r#type, types[0]].map(|kind| format!("{kind:?}").to_lowercase());
        let problem =
            format!("is no {given}, and was left as it is. If it is the field that you mean, give the type {fitting}");
        return Err(Failure::wrong(seen.label, problem));
    }
    let mut value = asked.value.as_str();
    if is_radio_group(seen.node()) {
        let radios: Vec<_> = seen.node().and_descendants().filter(|node| node.role() == "radio").collect();
        let choice = |radio: &Node| Choice { label: radio.name(), disabled: radio.is_disabled(), ..Choice::default() };
        let choices: Vec<_> = radios.iter().map(choice).collect();
        let index = options::find(&seen.label, value, &choices)?;
        field = field.beside(radios[index.ok_or_else(|| options::missing(&seen.label, value, &choices))?].key().node);
        (seen, value) = (field.inspect().await?, "true");
    }
    // The calendar or the suggestions of the field before may lie over this one.
    if let Some(previous) = previous
        && field.point_now().await?.is_none()
    {
        let leaving = tab.ask(&previous.frame, probe::LeaveField { id: previous.id, back: false });
        let _ = settle::after(tab, &previous.frame, leaving).await;
    }
    let entry = match asked.r#type {
        FieldType::Checkbox | FieldType::Radio => Box::pin(tick(tab, &field, &seen, value)).await,
        FieldType::Combobox => Box::pin(choose(tab, &named, std::slice::from_ref(&asked.value))).await,
        FieldType::Textbox | FieldType::Slider => {
            Box::pin(enter_text(tab, &field, value, Manner { commits: is_last, ..Manner::default() })).await
        }
    };
    Ok((entry?, field, content(seen.node())))
}

async fn tick(tab: &GrantedTab<Act>, field: &Element, before: &Inspection, value: &str) -> Result<Entry> {
    let (node, element) = (before.node(), before.label.clone());
    let wanted = match value.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" | "1" => true,
        "false" | "off" | "no" | "unchecked" | "0" => false,
        name if node.role() == "radio" && name == node.name().to_lowercase() => true,
        _ => return Err(Failure::argument("value", format!("must be true or false for {element}"))),
    };
    if node.role() == "radio" && !wanted && node.checked() == Some(true) {
        return Err(Failure::wrong(element, "cannot be unchecked; check another in its group"));
    }
    // A box in the mixed state can take two clicks.
    let mut state = node.checked();
    for _ in 0..1 + usize::from(state.is_none()) {
        if state != Some(wanted) {
            settle::after(tab, &field.frame, mouse::perform(tab, field, Gesture::CLICK)).await?;
            let Some(after) = read_back(field).await? else { return Ok(Entry { element, holds: Holds::Unread }) };
            state = after.node().checked();
        }
    }
    // What was clicked in place of a hidden box may not be what ticks it.
    if state != Some(wanted)
        && node.tag() == "input"
        && tab.ask(&field.frame, probe::IsRestyled { id: field.id }).await?
    {
        let pressing = async { FocusedField::begin(tab, field, before, Caret::Keep).await?.press("Space").await };
        if settle::after(tab, &field.frame, pressing).await.is_ok() {
            state = read_back(field).await?.and_then(|after| after.node().checked());
        }
    }
    if state == Some(wanted) {
        Ok(Entry { element, holds: Holds::Checked(wanted) })
    } else {
        Err(Failure::Rejected { element, holds: None })
    }
}
