//! Choosing options: in native selects, and in ARIA comboboxes and listboxes, whose lists come late and elsewhere.

use tabhand_protocol::args::SelectOption;
use tabhand_protocol::{Entry, Failure, Holds, Label, Outcome, Quoted};
use tabhand_snapshot::{Flags, NodeId, collapse};

use super::options::{self, Choice};
use super::typing::read_back;
use crate::access::GrantedTab;
use crate::agents::opened_tabs;
use crate::debugger::cdp::pointer::Gesture;
use crate::debugger::cdp::probe::Caret;
use crate::debugger::{Act, probe};
use crate::page::{Element, FocusedField, Need, Scope, changes, keyboard, mouse, settle, snapshot, targets};
use crate::platform::{Deadline, Result};

struct AriaOption {
    id: NodeId,
    label: String,
    selected: bool,
    disabled: bool,
}

fn choices(options: &[AriaOption]) -> Vec<Choice> {
    options
        .iter()
        .map(|option| Choice { label: option.label.clone(), value: None, disabled: option.disabled })
        .collect()
}

pub async fn select_option(tab: &GrantedTab<Act>, request: &SelectOption) -> Result<Outcome> {
    let named = targets::wait_for(tab, &request.target).await?;
    Ok(Outcome::Entered { entry: choose(tab, &named, &request.values).await?, submitted: false })
}

/// Chooses in the element that a target named, or in the field that it stands for.
pub async fn choose(tab: &GrantedTab<Act>, named: &Element, values: &[String]) -> Result<Entry> {
    let (mut control, mut inspection) = (named.clone(), named.inspect().await?);
    if !matches!(inspection.node().role(), "combobox" | "listbox") {
        control = targets::field_of(tab, named).await?;
        inspection = control.inspect().await?;
    }
    let (node, element) = (inspection.node(), inspection.label.clone());
    opened_tabs::note_typing(tab.id()).await;
    if node.tag() == "select" {
        return native(tab, &control, element, node.attr("multiple").is_some(), values).await;
    }
    if node.tag() == "input"
        && node.attr("list").is_some()
        && let [value] = values
    {
        // A datalist's suggestions are the browser's own, and choosing one only puts its text in.
        return super::typing::enter_text(tab, &control, value, false).await;
    }
    if !matches!(node.role(), "combobox" | "listbox")
        && node.attr("aria-haspopup").is_none()
        && node.attr("aria-autocomplete").is_none()
    {
        return Err(Failure::wrong(element, "is not a select, combobox or listbox; click it, then click the option"));
    }
    if values.is_empty() {
        return Err(Failure::argument("values", "must name an option"));
    }
    // Its own choices change what the control shows, so its ref has been checked for the last time.
    let (control, mut chosen) = (control.unchecked(), Vec::new());
    for value in values {
        let (label, confirmed) = aria(tab, &control, &element, value).await?;
        if !confirmed {
            return Ok(Entry { element, holds: Holds::Unconfirmed(Quoted::new(label)) });
        }
        chosen.push(Quoted::new(label));
    }
    Ok(Entry { element, holds: Holds::Options(chosen) })
}

async fn native(
    tab: &GrantedTab<Act>,
    select: &Element,
    element: Label,
    multiple: bool,
    values: &[String],
) -> Result<Entry> {
    if !multiple && values.len() != 1 {
        return Err(Failure::argument("values", format!("must hold one option, since {element} takes one")));
    }
    let options = || tab.ask(&select.frame, probe::NativeOptions { id: select.id });
    let indices = settle::after(tab, &select.frame, async {
        select.reach(Need::Focus).await?;
        let choice = |option: probe::NativeOption| Choice {
            label: option.label,
            value: Some(option.value),
            disabled: option.disabled,
        };
        let options: Vec<_> = options().await?.into_iter().map(choice).collect();
        let index_of = |wanted: &String| match options::find(&element, wanted, &options)? {
            Some(index) if options[index].disabled => Err(Failure::Disabled {
                element: Label(format!("Option {} of {element}", Quoted::new(wanted))),
                state: "disabled".into(),
            }),
            found => found.ok_or_else(|| options::missing(&element, wanted, &options)),
        };
        let indices = values.iter().map(index_of).collect::<Result<Vec<_>>>()?;
        changes::acted_on(tab, select.key());
        tab.call().note_input();
        tab.ask(&select.frame, probe::ChooseOptions { id: select.id, indices: indices.clone() }).await?;
        Ok(indices.into_iter().map(|index| options[index].label.clone()).collect::<Vec<_>>())
    })
    .await?;
    // A select that sends the page elsewhere cannot be read back, but was seen to take the choice.
    let now = options().await.map_or(indices.clone(), |now| {
        now.into_iter().filter(|option| option.selected).map(|option| option.label).collect()
    });
    match indices.iter().all(|label| now.contains(label)) {
        true => Ok(Entry { element, holds: Holds::Options(now.iter().map(Quoted::new).collect()) }),
        false => Err(Failure::Rejected { element, holds: Some(Quoted::new(now.join(", "))) }),
    }
}

async fn aria_options(tab: &GrantedTab, control: &Element) -> Result<Vec<AriaOption>> {
    let mut options: Vec<AriaOption> = Vec::new();
    for list in tab.ask(&control.frame, probe::OptionLists { id: control.id }).await? {
        let dom = snapshot::gather_within(tab, Some(&control.beside(list)), Scope::whole()).await?;
        let found = dom
            .nodes()
            .filter(|node| !node.is_hidden() && (node.role() == "option" || node.role().starts_with("menuitem")));
        options.extend(found.map(|node| AriaOption {
            id: node.key().node,
            label: node.name(),
            selected: node.is_selected(),
            disabled: node.is_disabled(),
        }));
    }
    // One list may lie inside another.
    let mut seen = std::collections::HashSet::new();
    options.retain(|option| seen.insert(option.id));
    Ok(options)
}

/// The options, once there are any or the time is up.
async fn await_options(tab: &GrantedTab, control: &Element, deadline: Deadline) -> Result<Vec<AriaOption>> {
    loop {
        let options = aria_options(tab, control).await?;
        if !options.is_empty() || !deadline.allows_retry().await {
            return Ok(options);
        }
    }
}

/// Opens the list, filters it if need be, and clicks the option. Gives its label, and whether the choice shows.
async fn aria(tab: &GrantedTab<Act>, control: &Element, element: &Label, wanted: &str) -> Result<(String, bool)> {
    let (frame, deadline) = (&control.frame, Deadline::after(tab.call().limits.action));
    let inspection = control.inspect().await?;
    let node = inspection.node();
    let (is_list, was_open) = (node.role() == "listbox", node.attr("aria-expanded") == Some("true"));
    let takes_text = (node.tag() == "input" || node.has(Flags::EDITABLE)) && !node.is_readonly();
    let widget = control.beside(tab.ask(frame, probe::WidgetAround { id: control.id }).await?);
    if !is_list && !was_open {
        // A widget that is not searchable keeps a speck of an input for the focus, and takes clicks on its box.
        let speck = node.tag() == "input" && node.is_readonly() && control.point_now().await?.is_none();
        settle::after(tab, frame, mouse::perform(tab, if speck { &widget } else { control }, Gesture::CLICK)).await?;
    }
    let find = |options: &[AriaOption]| options::find(element, wanted, &choices(options));
    let unfiltered = await_options(tab, control, if takes_text { Deadline::after(0) } else { deadline }).await?;
    changes::acted_on(tab, control.key());
    let mut filtered = Vec::new();
    if find(&unfiltered)?.is_none() && takes_text {
        settle::after(tab, frame, async {
            let mut focused = FocusedField::begin(tab, control, &inspection, Caret::All).await?;
            focused.insert(wanted).await?;
            // For widgets that filter on a key's release.
            focused.press("End").await
        })
        .await?;
        filtered =
            await_options(tab, control, if unfiltered.is_empty() { deadline } else { Deadline::after(0) }).await?;
    }
    let offered = if filtered.is_empty() { &unfiltered } else { &filtered };
    let Some(option) = find(offered)?.map(|index| &offered[index]) else {
        if takes_text {
            // Put back what the field held.
            let mut focused = FocusedField::begin(tab, control, &inspection, Caret::All).await?;
            let had = node.unmasked_value();
            if had.is_empty() { focused.press("Backspace").await? } else { focused.insert(&had).await? }
        }
        if !is_list && !was_open && !aria_options(tab, control).await?.is_empty() {
            settle::after(tab, frame, keyboard::press(tab, "Escape")).await?;
        }
        let real = if unfiltered.is_empty() { &filtered } else { &unfiltered };
        return Err(options::missing(element, wanted, &choices(real)));
    };

    // In a combobox's list `aria-selected` may only be the highlight. In a listbox a second click would undo it.
    if !(is_list && option.selected) {
        settle::after(tab, frame, mouse::perform(tab, &control.beside(option.id), Gesture::CLICK)).await?;
    }
    let still_selected = read_back(&control.beside(option.id))
        .await?
        .is_some_and(|now| now.node().is_selected() && (is_list || !now.node().is_hidden()));
    let shows = read_back(&widget).await?.is_some_and(|now| {
        let in_list = |node: tabhand_snapshot::Node| node.and_ancestors().any(|above| above.role() == "listbox");
        let leaves = now
            .node()
            .and_descendants()
            .filter(|&node| !in_list(node) && (node.tag() == "input" || !node.and_descendants().any(in_list)));
        leaves
            .map(|node| collapse(&node.unmasked_value()))
            .any(|text| !text.is_empty() && (text.contains(&option.label) || text == wanted))
    });
    Ok((option.label.clone(), still_selected || shows))
}
