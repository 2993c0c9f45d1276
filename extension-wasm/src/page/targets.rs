//! Finds the element that a target names.

use tabhand_protocol::{Quoted, Ref};

use super::{Element, Inspection, changes, frames, locators, memory};
use crate::access::GrantedTab;
use crate::debugger::{Act, Frame, probe};
use crate::platform::prelude::*;

/// Finds a target now. A ref's meaning is checked when its element is inspected.
pub async fn resolve(tab: &GrantedTab, target: &str) -> Result<Element> {
    let element = find(tab, target).await?;
    // Before the action, which may take the element away.
    if tab.call().wants_locator(target)
        && let Ok(locator) = locators::of(tab, &element).await
    {
        tab.call().note_locator(target, locator);
    }
    Ok(element)
}

async fn find(tab: &GrantedTab, target: &str) -> Result<Element> {
    let top = frames::page(tab).await?;
    let Some(reference) = Ref::parse(target) else { return select(tab, &top, target).await };
    let key =
        memory::with(tab, |memory| Some(memory.known(reference)?.key)).ok_or(Failure::UnknownRef { reference })?;
    if tab.call().batch && tab.call().acted_on.borrow().contains(&key) {
        // Only a look at the whole list tells a "+" that changed its own row from a "Delete" that moved them all up.
        changes::catch_up(tab).await?;
    }
    match Element::of_key(tab, key).await {
        Ok(element) => Ok(element.named_by(reference)),
        Err(Failure::PageChanged) => Err(gone(tab, reference).await),
        Err(failure) => Err(failure),
    }
}

/// Finds a target, giving what a selector names the action timeout to appear.
pub async fn wait_for(tab: &GrantedTab, target: &str) -> Result<Element> {
    let deadline = Deadline::after(tab.call().limits.action);
    loop {
        let found = resolve(tab, target).await;
        if !matches!(found, Err(Failure::NotFound { .. } | Failure::PageChanged)) || !deadline.allows_retry().await {
            return found;
        }
    }
}

/// Finds an optional target and checks its meaning, for a tool that does not wait for it.
pub async fn resolve_checked(tab: &GrantedTab, target: Option<&str>) -> Result<Option<Element>> {
    let Some(target) = target.filter(|target| !target.trim().is_empty()) else { return Ok(None) };
    let element = resolve(tab, target).await?;
    if element.reference.is_some() {
        element.inspect().await?;
    }
    Ok(Some(element))
}

/// The one element that matches: in the top document, or else in its frames.
async fn select(tab: &GrantedTab, top: &Rc<Frame>, selector: &str) -> Result<Element> {
    let query = || probe::Query { selector: selector.to_owned() };
    let invalid = || {
        Failure::argument(
            "target",
            format!("is {}, which is neither a ref such as e12 nor a CSS selector", Quoted::new(selector)),
        )
    };
    let mut found = vec![(top.clone(), tab.ask(top, query()).await?.ok_or_else(invalid)?)];
    if found.iter().all(|(_, matches)| matches.count == 0) {
        for frame in frames::all(tab).await?.into_iter().skip(1) {
            found.extend(tab.ask(&frame, query()).await.ok().flatten().map(|matches| (frame, matches)));
        }
    }
    let count = found.iter().map(|(_, matches)| matches.count).sum();
    let mut elements: Vec<_> =
        found.iter().flat_map(|(frame, matches)| matches.ids.iter().map(|&id| Element::new(tab, frame, id))).collect();
    let selector = Quoted::new(selector);
    if count > 1 {
        let labels = futures::future::join_all(elements.iter().take(4).map(Element::label)).await;
        return Err(Failure::Ambiguous { selector, count, some: labels.into_iter().flatten().collect() });
    }
    elements.pop().ok_or(Failure::NotFound { selector })
}

pub(super) async fn gone(tab: &GrantedTab, reference: Ref) -> Failure {
    let was = memory::with(tab, |memory| Some(memory.known(reference)?.label.clone()));
    let _ = changes::catch_up(tab).await;
    was.map_or(Failure::UnknownRef { reference }, |was| Failure::Gone {
        was,
        now: memory::with(tab, |memory| memory.successor(reference)),
    })
}

/// The element that has the focus, through frames.
pub async fn focused(tab: &GrantedTab) -> Result<(Rc<Frame>, Option<Inspection>)> {
    let mut frame = frames::page(tab).await?;
    while let Some(id) = tab.ask(&frame, probe::Focused {}).await? {
        let inspection = Element::new(tab, &frame, id).inspect().await?;
        if !inspection.node().is_frame() {
            return Ok((frame, Some(inspection)));
        }
        frame = frames::child(tab, &frame, id).await?;
    }
    Ok((frame, None))
}

/// The field that an element stands for.
pub async fn field_of(tab: &GrantedTab<Act>, element: &Element) -> Result<Element> {
    let id = element.or_stale(tab.ask(&element.frame, probe::FieldOf { id: element.id }).await).await?;
    if id != element.id {
        element.inspect().await?;
    }
    Ok(element.beside(id))
}
