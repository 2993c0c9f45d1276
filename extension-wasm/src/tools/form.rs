//! Filling several fields. Each is filled as what it is, whatever type the agent took it for.

use tabhand_protocol::args::{FieldType, FillForm, FormField};
use tabhand_protocol::{Entry, Failure, Holds, Outcome, Quoted};

use super::choosing::{choose, no_such_option};
use super::typing::{enter_text, read_back};
use crate::Result;
use crate::consent::{Act, GrantedTab};
use crate::element::{Element, Inspection, Need};
use crate::mouse::Gesture;

const MOST_FIELDS: usize = 100;

/// The most key presses that moving a custom slider takes.
const SLIDER_STEPS: usize = 300;

pub async fn fill_form(tab: &GrantedTab<Act>, request: &FillForm) -> Result<Outcome> {
    if !(1..=MOST_FIELDS).contains(&request.fields.len()) {
        return Err(Failure::argument("fields", format!("must hold 1 to {MOST_FIELDS} fields")));
    }
    let mut fields = Vec::new();
    for field in &request.fields {
        fields.push(fill(tab, field).await);
        // Later fields often depend on earlier ones, and each failure can take the whole action timeout.
        if fields.last().is_some_and(Result::is_err) {
            break;
        }
    }
    Ok(Outcome::Form { fields })
}

async fn fill(tab: &GrantedTab<Act>, asked: &FormField) -> Result<Entry> {
    let named = tab.await_target(&asked.target).await?;
    let field = tab.field_of(&named).await?;
    let inspection = field.inspect().await?;
    let node = inspection.node();
    match node.role() {
        _ if node.is_checkable() => tick(tab, &field, &inspection, &asked.value).await,
        "radiogroup" | "group" if asked.r#type == FieldType::Radio => {
            let radios: Vec<_> = node.and_descendants().filter(|node| node.role() == "radio").collect();
            match radios.iter().find(|radio| radio.name().eq_ignore_ascii_case(asked.value.trim())) {
                Some(radio) => {
                    let radio = field.beside(radio.key().node);
                    tick(tab, &radio, &radio.inspect().await?, "true").await
                }
                None => {
                    let names: Vec<_> = radios.iter().map(|radio| radio.name()).collect();
                    Err(no_such_option(&inspection.label, &asked.value, names.iter().map(String::as_str)))
                }
            }
        }
        "slider" if node.tag() != "input" => slide(tab, &field, &asked.value).await,
        role if node.tag() == "select"
            || role == "listbox"
            || (asked.r#type == FieldType::Combobox && role != "textbox") =>
        {
            choose(tab, &named, std::slice::from_ref(&asked.value)).await
        }
        _ => enter_text(tab, &field, &asked.value, false).await,
    }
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
        return Err(Failure::WrongElement {
            element,
            problem: "cannot be unchecked; check another in its group".into(),
        });
    }
    // A box in the mixed state can take two clicks.
    let mut state = node.checked();
    for _ in 0..1 + usize::from(state.is_none()) {
        if state != Some(wanted) {
            tab.settled(&field.frame, tab.gesture(field, Gesture::CLICK)).await?;
            let Some(after) = read_back(field).await? else { return Ok(Entry { element, holds: Holds::Unread }) };
            state = after.node().checked();
        }
    }
    if state == Some(wanted) {
        Ok(Entry { element, holds: Holds::Checked(wanted) })
    } else {
        Err(Failure::Rejected { element, holds: None })
    }
}

/// Moves an ARIA slider with the arrow keys, for as long as that brings it closer.
async fn slide(tab: &GrantedTab<Act>, slider: &Element, value: &str) -> Result<Entry> {
    let wanted: f64 = value.trim().parse().map_err(|_| Failure::argument("value", "must be a number for a slider"))?;
    let position = async || {
        Ok::<_, Failure>(
            slider.unchecked().inspect().await?.node().attr("aria-valuenow").and_then(|now| now.parse::<f64>().ok()),
        )
    };
    let (element, before) = (slider.label().await?, position().await?);
    tab.settled(&slider.frame, async {
        slider.reach(Need::Focus).await?;
        tab.focus(slider, &element, "keep").await?;
        let mut distance = f64::INFINITY;
        for _ in 0..SLIDER_STEPS {
            let Some(now) = position().await?.filter(|now| *now != wanted && (now - wanted).abs() < distance) else {
                break;
            };
            distance = (now - wanted).abs();
            tab.press(if now < wanted { "ArrowRight" } else { "ArrowLeft" }).await?;
        }
        Ok(())
    })
    .await?;
    let now = position().await?;
    let holds = now.map(|now| Quoted(now.to_string()));
    match now {
        Some(now) if now == wanted => Ok(Entry { element, holds: Holds::AsTyped }),
        _ if now == before => Err(Failure::Rejected { element, holds }),
        _ => Ok(Entry { element, holds: Holds::Other(holds) }),
    }
}
