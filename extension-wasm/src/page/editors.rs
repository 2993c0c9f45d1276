//! Gets all the text of the code editors in a page, which draw only the lines in view, and draw tabs as spaces.

use tabhand_protocol::{Event, Shortfall};
use tabhand_snapshot::{Dom, Key, Node};

use super::{Cause, Element, settle};
use crate::access::{self, GrantedTab};
use crate::debugger::probe;
use crate::platform::Result;

/// The most editors that one call asks for their text.
const MOST_EDITORS: usize = 10;

/// Puts the whole text in place of the drawn one, in the editors that `wanted` accepts. Asking an editor takes its keys,
/// and so the Act level. The reply names those that are left in part.
pub async fn complete(tab: &GrantedTab, dom: &mut Dom, wanted: fn(Node) -> bool) -> Result<()> {
    let nodes = dom.documents().into_iter().flat_map(Dom::nodes).filter(|node| node.is_rendered() && wanted(*node));
    let editors: Vec<(Key, bool)> = nodes.map(|node| (node.key(), node.is_partly_drawn())).collect();
    let acting = if editors.is_empty() { None } else { access::acting_if_granted(tab).await };
    for (index, (key, is_partial)) in editors.into_iter().enumerate() {
        let editor = Element::of_key(tab, key).await?;
        let text = match acting.as_ref().filter(|_| index < MOST_EDITORS) {
            Some(tab) => {
                let reading = tab.ask(&editor.frame, probe::ReadField { id: editor.id });
                settle::after_in(tab, Some(&editor.frame), Cause::Input, reading).await?
            }
            None => None,
        };
        match text {
            Some(text) => dom.set_whole_text(key, &text.whole()),
            None if is_partial => {
                let shortfall = Shortfall::Editor { element: editor.label().await?, lacks_act: acting.is_none() };
                tab.call().tell(Event::Incomplete(shortfall));
            }
            None => {}
        }
    }
    Ok(())
}
