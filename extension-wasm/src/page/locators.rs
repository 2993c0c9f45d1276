//! How a Playwright script would find an element: by its test id, else by role and name, else by CSS.

use tabhand_protocol::{Finder, Locator};
use tabhand_snapshot::Dom;

use super::{Element, Scope};
use crate::access::GrantedTab;
use crate::debugger::probe;
use crate::platform::Result;

pub async fn of(tab: &GrantedTab, element: &Element) -> Result<Locator> {
    let owners: Vec<_> = element.frame.owners().map(|(frame, owner)| Element::new(tab, frame, *owner)).collect();
    let mut path = Vec::new();
    for step in owners.iter().rev().chain([element]) {
        path.push(finder(tab, step).await?);
    }
    // A label or a wrapper can stand for a field.
    let field = element.beside(tab.ask(&element.frame, probe::FieldOf { id: element.id }).await?);
    Ok(Locator { path, is_secret: field.unchecked().inspect().await?.node().is_secret() })
}

async fn finder(tab: &GrantedTab, Element { frame, id, .. }: &Element) -> Result<Finder> {
    let attribute = tab.call().agent.setup.test_id_attribute.clone();
    if let Some(test_id) = tab.ask(frame, probe::TestIdOf { id: *id, attribute }).await? {
        return Ok(Finder::TestId(test_id));
    }
    let dom = Dom::new(tab.ask(frame, Scope::whole().gather).await?);
    match dom.node(*id).filter(|_| !dom.has_gaps()).and_then(|node| dom.unique_role(node)) {
        Some((role, name)) => Ok(Finder::Role { role: role.into(), name }),
        None => Ok(Finder::Css(tab.ask(frame, probe::SelectorOf { id: *id }).await?)),
    }
}
