//! Choosing in a select that a page has built itself. Its list may come late and elsewhere, be searched on a server, or
//! draw only the rows in view.

use tabhand_protocol::{Entry, Holds, Label, Quoted, Shortfall};
use tabhand_snapshot::{Flags, Node, NodeId, collapse};

use super::options::{self, Choice};
use super::typing::read_back;
use crate::access::{GrantedTab, is_reaction};
use crate::debugger::cdp::pointer::Gesture;
use crate::debugger::cdp::probe::Caret;
use crate::debugger::{Act, probe};
use crate::page::{Cause, Element, FocusedField, Inspection, Scope, changes, keyboard, mouse, settle, snapshot};
use crate::platform::prelude::*;

/// For how many action timeouts a list is scrolled through.
const SCROLLING_PATIENCE: u32 = 3;

#[derive(Clone)]
struct Row {
    id: NodeId,
    choice: Choice,
    selected: bool,
}

/// A list at one moment.
#[derive(Default)]
struct Listing {
    rows: Vec<Row>,
    search: Option<NodeId>,
    is_open: bool,
    is_multiple: bool,
}

impl Listing {
    fn choices(&self) -> Vec<Choice> {
        self.rows.iter().map(|row| row.choice.clone()).collect()
    }
}

struct Combobox<'a> {
    tab: &'a GrantedTab<Act>,
    control: Element,
    /// The box around it in which its choice is shown.
    widget: Element,
    label: Label,
    /// It is a list that stands open, and no control that opens one.
    is_list: bool,
    /// Its list is known to be its own, and not just one that is open.
    has_own_list: bool,
    takes_text: bool,
    in_dialog: bool,
}

/// Adds to what is chosen where several can be.
pub async fn choose(tab: &GrantedTab<Act>, control: &Element, seen: &Inspection, values: &[String]) -> Result<Entry> {
    let node = seen.node();
    let has_roles = matches!(node.role(), "combobox" | "listbox")
        || node.attr("aria-haspopup").is_some()
        || node.attr("aria-autocomplete").is_some();
    if !has_roles && !tab.ask(&control.frame, probe::HasUnmarkedList { id: control.id }).await? {
        let problem = "is not a select, combobox or listbox; click it, then click the option";
        return Err(Failure::wrong(seen.label.clone(), problem));
    }
    if values.is_empty() {
        return Err(Failure::argument("values", "must name an option"));
    }
    // Its own choices change what the control shows, so its ref has been checked for the last time.
    let control = control.unchecked();
    let combobox = Combobox {
        tab,
        widget: control.beside(tab.ask(&control.frame, probe::WidgetAround { id: control.id }).await?),
        control,
        label: seen.label.clone(),
        is_list: node.role() == "listbox" && node.attr("aria-expanded").is_none(),
        has_own_list: !has_roles || node.attr("aria-controls").is_some(),
        takes_text: (node.tag() == "input" || node.has(Flags::EDITABLE)) && !node.is_readonly(),
        in_dialog: node.and_ancestors().any(|above| above.role().ends_with("dialog")),
    };
    Box::pin(combobox.choose_all(values)).await
}

// The steps are boxed where they are awaited. Each caller would hold a copy of their state, and together overflow the stack.
impl Combobox<'_> {
    async fn choose_all(&self, values: &[String]) -> Result<Entry> {
        let (was_open, element) = (self.is_open().await?, self.label.clone());
        let (mut chosen, at_first) = (Vec::new(), self.shown().await?);
        for value in values {
            let was_shown = if chosen.is_empty() { at_first.clone() } else { self.shown().await? };
            match Box::pin(self.choose(value, &was_shown)).await {
                Ok(choice) => chosen.push(choice),
                Err(failure) => {
                    if !chosen.is_empty() {
                        let options = chosen.iter().map(|choice| Quoted::new(&choice.label)).collect();
                        self.tab.call().tell(Event::PartlyChosen { element, options });
                    }
                    if !was_open && !is_reaction(&failure) {
                        Box::pin(self.close(was_open)).await?;
                        Box::pin(self.put_back(&was_shown)).await?;
                    }
                    return Err(failure);
                }
            }
        }
        let checked = async {
            let (listing, shown) = (self.listing().await?, self.shown().await?);
            Box::pin(self.close(was_open)).await?;
            Ok((listing, [shown, self.shown().await?].concat()))
        };
        let (listing, shown) = match checked.await {
            Err(failure) if is_reaction(&failure) => Default::default(),
            checked => checked?,
        };
        // Elsewhere `aria-selected` may only be the highlight.
        let selected = listing.rows.iter().filter(|row| row.selected && (self.is_list || listing.is_multiple));
        let selected: Vec<_> = selected.map(|row| &row.choice.label).collect();
        let (kept, lost): (Vec<_>, Vec<_>) =
            chosen.iter().partition(|choice| selected.contains(&&choice.label) || is_shown(choice, &shown, &at_first));
        let mut labels: Vec<_> = kept.iter().map(|choice| &choice.label).collect();
        labels.extend(selected.iter().filter(|label| !kept.iter().any(|choice| choice.label == ***label)));
        let options: Vec<_> = labels.into_iter().map(Quoted::new).collect();
        let Some(lost) = lost.first() else { return Ok(Entry { element, holds: Holds::Options(options) }) };
        // The page may answer a choice by loading anew.
        if read_back(&self.control).await?.is_none() {
            return Ok(Entry { element, holds: Holds::Unread });
        }
        if !kept.is_empty() {
            self.tab.call().tell(Event::PartlyChosen { element: element.clone(), options });
        }
        Ok(Entry { element, holds: Holds::Unconfirmed(Quoted::new(&lost.label)) })
    }

    /// Some lists choose whatever a search has highlighted as they close, though the search was in vain.
    async fn put_back(&self, was_shown: &[String]) -> Result<()> {
        let shown = self.shown().await?;
        if shown == was_shown {
            return Ok(());
        }
        let listing = Box::pin(self.open(Deadline::after(0))).await?;
        let only_in = |these: &[String], those: &[String]| {
            listing.rows.iter().find(|row| these.contains(&row.choice.label) && !those.contains(&row.choice.label))
        };
        if let Some(former) = only_in(was_shown, &shown) {
            Box::pin(self.click(&former.choice.label, former)).await?;
        } else if let Some(taken) = only_in(&shown, was_shown) {
            let options = vec![Quoted::new(&taken.choice.label)];
            self.tab.call().tell(Event::PartlyChosen { element: self.label.clone(), options });
        }
        Box::pin(self.close(false)).await
    }

    async fn choose(&self, wanted: &str, was_shown: &[String]) -> Result<Choice> {
        let (row, listing) = match Box::pin(self.find(wanted)).await {
            // Some lists leave out what has been chosen.
            Err(Failure::NoSuchOption { .. }) if was_shown.contains(&collapse(wanted)) => {
                return Ok(Choice { label: collapse(wanted), ..Choice::default() });
            }
            found => found?,
        };
        if row.choice.disabled {
            return Err(options::disabled(&self.label, wanted));
        }
        // Where several can be chosen, a second click would undo the first.
        let is_chosen = row.selected && (self.is_list || listing.is_multiple);
        if is_chosen {
            return Ok(row.choice);
        }
        Box::pin(self.click(wanted, &row)).await?;
        // A list that does not mark its choices may have had this one, and so has just given it up.
        if was_shown.iter().any(|text| *text == row.choice.label || *text == row.choice.heading)
            && self.is_open().await?
        {
            if let Some(row) = self.matching(wanted, &self.listing().await?)?.filter(|row| !row.selected) {
                Box::pin(self.click(wanted, &row)).await?;
            }
        } else if was_shown.contains(&row.choice.label)
            && self.shown().await.is_ok_and(|now| !is_shown(&row.choice, &now, &[]))
        {
            Box::pin(self.click(wanted, &self.find(wanted).await?.0)).await?;
        }
        Ok(row.choice)
    }

    async fn click(&self, wanted: &str, row: &Row) -> Result<()> {
        let mut option = self.control.beside(row.id);
        if option.point_now().await?.is_none() {
            // Scrolling may give the row's element to another option.
            option.corners().await?;
            self.tab.call().report().scrolled_to_act = true;
            let listing = self.listing().await?;
            let row = self.matching(wanted, &listing)?.ok_or(Failure::Moving { element: self.label.clone() })?;
            option = self.control.beside(row.id);
        }
        settle::after(self.tab, &option.frame, mouse::perform(self.tab, &option, Gesture::CLICK)).await.map(drop)
    }

    fn matching(&self, wanted: &str, listing: &Listing) -> Result<Option<Row>> {
        Ok(options::find(&self.label, wanted, &listing.choices())?.map(|index| listing.rows[index].clone()))
    }

    /// Opens the list, and searches it or scrolls through it until the option is there.
    async fn find(&self, wanted: &str) -> Result<(Row, Listing)> {
        let deadline = Deadline::after(self.tab.call().limits.action);
        let first = Box::pin(self.open(deadline)).await?;
        if let Some(row) = self.matching(wanted, &first)? {
            return Ok((row, first));
        }
        let mut offered = first.choices();
        if let Some(search) = if self.takes_text { Some(self.control.id) } else { first.search } {
            let search = self.control.beside(search);
            let had = search.inspect().await?.node().unmasked_value();
            Box::pin(self.write(&search, wanted.trim_end_matches('…'))).await?;
            let found = loop {
                let listing = self.listing().await?;
                match self.matching(wanted, &listing) {
                    // A list that was empty is filled by a server, which may take longer than an action is given.
                    Ok(None) if offered.is_empty() && listing.rows.is_empty() && deadline.allows_retry().await => {}
                    Ok(Some(row)) => return Ok((row, listing)),
                    other => break other.map(|_| listing),
                }
            };
            Box::pin(self.write(&search, &had)).await?;
            let found = found?.choices();
            // What the search brought up is the nearest to what was asked for.
            offered.retain(|choice| found.iter().all(|other| other.label != choice.label));
            offered.splice(0..0, found);
        }

        let deadline = Deadline::after(self.tab.call().limits.action.saturating_mul(SCROLLING_PATIENCE));
        for step in 0.. {
            let frame = &self.control.frame;
            let scroll = self.tab.ask(frame, probe::ScrollOptions { id: self.control.id, to_top: step == 0 });
            // Near its end a list may ask its server for more.
            let mut moved = settle::after_in(self.tab, Some(frame), Cause::Any, scroll).await?;
            let listing = self.listing().await?;
            if let Some(row) = self.matching(wanted, &listing)? {
                return Ok((row, listing));
            }
            let mut new = listing.choices();
            new.retain(|choice| offered.iter().all(|other| other.label != choice.label));
            moved |= !new.is_empty();
            offered.extend(new);
            if !moved && step > 0 {
                break;
            }
            if deadline.has_passed() {
                self.tab.call().tell(Event::Incomplete(Shortfall::Options { seen: offered.len() }));
                break;
            }
        }
        Err(options::missing(&self.label, wanted, &offered))
    }

    async fn write(&self, search: &Element, text: &str) -> Result<()> {
        settle::after(self.tab, &search.frame, async {
            let seen = search.inspect().await?;
            let mut focused = FocusedField::begin(self.tab, search, &seen, Caret::All).await?;
            match (text.is_empty(), seen.node().unmasked_value().is_empty()) {
                // In an empty field, Backspace takes the last choice away.
                (true, true) => Ok(()),
                (true, false) => focused.press("Backspace").await,
                (false, _) => focused.insert_ending_with_key(text).await,
            }
        })
        .await
    }

    async fn is_open(&self) -> Result<bool> {
        let Some(seen) = read_back(&self.control).await? else { return Ok(false) };
        let expanded = seen.node().attr("aria-expanded");
        let may_be = expanded == Some("true") || (expanded.is_none() && self.has_own_list);
        // The attribute can lag behind the list.
        let list = probe::ListedOptions { id: self.control.id };
        Ok(self.is_list || (may_be && self.tab.ask(&self.control.frame, list).await?.is_open))
    }

    async fn open(&self, deadline: Deadline) -> Result<Listing> {
        let (tab, control) = (self.tab, &self.control);
        if !self.is_open().await? {
            settle::after(tab, &control.frame, mouse::perform(tab, control, Gesture::CLICK)).await?;
        }
        changes::acted_on(tab, control.key());
        loop {
            let listing = self.listing().await?;
            let can_search = self.takes_text || (listing.search.is_some() && listing.is_open);
            if !listing.rows.is_empty() || can_search || !deadline.allows_retry().await {
                return Ok(listing);
            }
        }
    }

    /// Escape may also close a dialog around the list, so there it comes last, and only for a list that this call opened.
    async fn close(&self, was_open: bool) -> Result<()> {
        let (tab, frame) = (self.tab, &self.control.frame);
        for is_escape in [!self.in_dialog, self.in_dialog] {
            let is_shut =
                read_back(&self.control).await?.is_none_or(|seen| seen.node().attr("aria-expanded") == Some("false"));
            let list = tab.ask(frame, probe::ListedOptions { id: self.control.id }).await;
            if self.is_list || is_shut || !list.is_ok_and(|list| list.is_open) {
                break;
            }
            if !is_escape {
                settle::after(tab, frame, tab.ask(frame, probe::LeaveField { id: self.widget.id, back: false }))
                    .await?;
            } else if !(self.in_dialog && was_open) {
                settle::after(tab, frame, async {
                    // An option that was clicked may have left the focus nowhere.
                    if tab.ask(frame, probe::Focused {}).await?.is_none() {
                        let _ =
                            FocusedField::begin(tab, &self.control, &self.control.inspect().await?, Caret::Keep).await;
                    }
                    keyboard::press(tab, "Escape").await
                })
                .await?;
            }
        }
        Ok(())
    }

    async fn listing(&self) -> Result<Listing> {
        let list = self.tab.ask(&self.control.frame, probe::ListedOptions { id: self.control.id }).await?;
        let mut doms = Vec::new();
        for holder in &list.holders {
            match snapshot::gather_within(self.tab, Some(&self.control.beside(*holder)), Scope::whole()).await {
                // The list was built anew just now.
                Err(Failure::PageChanged) => {}
                dom => doms.push(dom?),
            }
        }
        let nodes: HashMap<_, _> =
            doms.iter().flat_map(|dom| dom.nodes()).map(|node| (node.key().node, node)).collect();
        let row = |option: probe::ListedOption| {
            let node = *nodes.get(&option.id).filter(|node| !node.is_hidden())?;
            let label = Some(node.name()).filter(|name| !name.is_empty()).unwrap_or_else(|| collapse(&node.text()));
            let choice =
                Choice { label, value: option.value, heading: collapse(&option.heading), disabled: node.is_disabled() };
            Some(Row { id: option.id, choice, selected: node.is_selected() || node.checked() == Some(true) })
        };
        let rows = list.options.into_iter().filter_map(row).collect();
        Ok(Listing { rows, search: list.search, is_open: list.is_open, is_multiple: list.is_multiple })
    }

    /// The texts that the widget shows, outside its list.
    async fn shown(&self) -> Result<Vec<String>> {
        let Some(seen) = read_back(&self.widget).await?.filter(|_| !self.is_list) else { return Ok(Vec::new()) };
        let list = self.tab.ask(&self.control.frame, probe::ListedOptions { id: self.control.id }).await;
        let holders = list.map(|list| list.holders).unwrap_or_default();
        let is_list = |node: Node| {
            node.key() != self.control.key() && (holders.contains(&node.key().node) || node.role() == "listbox")
        };
        let is_live = |node: Node| node.attr("aria-live").is_some() && node.is_faint();
        let is_apart = |node: Node| node.and_ancestors().any(|above| is_list(above) || is_live(above));
        let parts = seen.node().and_descendants().filter(|&node| {
            node.is_rendered() && node.tag() != "label" && !is_apart(node) && !node.and_descendants().any(is_list)
        });
        Ok(parts.map(|node| collapse(&node.unmasked_value())).filter(|text| !text.is_empty()).collect())
    }
}

/// Whether one of the texts is the choice, or one that is not `old` has it among others, with no letter or digit next to it.
fn is_shown(choice: &Choice, texts: &[String], old: &[String]) -> bool {
    let stands_in = |text: &str, name: &str| {
        text.match_indices(name).any(|(at, _)| {
            !text[..at].ends_with(char::is_alphanumeric) && !text[at + name.len()..].starts_with(char::is_alphanumeric)
        })
    };
    let has_it = |text: &String| !choice.label.is_empty() && !old.contains(text) && stands_in(text, &choice.label);
    texts.iter().any(|text| choice.is_named(text) || has_it(text))
}
