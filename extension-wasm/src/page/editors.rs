//! Gets all the text of the code editors in a page, which draw only the lines in view, and draw tabs as spaces.

use futures::channel::oneshot;
use tabhand_protocol::{Event, Shortfall};
use tabhand_snapshot::{Dom, Flags, Key, Node};

use super::{Element, settle};
use crate::access::{self, GrantedTab};
use crate::debugger::cdp::probe::FieldText;
use crate::debugger::{Act, probe};
use crate::platform::{Result, clock};

/// The most editors that one call asks for their text.
const MOST_EDITORS: usize = 10;

/// All of a field's text. An editor gets a copy event for it, during which the page is kept from the system's clipboard.
pub async fn read(tab: &GrantedTab<Act>, field: &Element) -> Result<Option<FieldText>> {
    // What the keys set off, such as a later highlight of the word at the caret, is not worth waiting for.
    let (sender, answer) = oneshot::channel();
    let asking = settle::after(tab, &field.frame, async {
        let _ = sender.send(tab.ask(&field.frame, probe::ReadField { id: field.id }).await);
        std::future::pending().await
    });
    clock::race(async { answer.await.unwrap_or(Ok(None)) }, asking).await
}

/// Has the probe learn which of the editors' spaces are tabs, but for one in which someone may be typing. True if it has.
pub async fn learn_tabs(tab: &GrantedTab, dom: &Dom) -> bool {
    let nodes = dom.documents().into_iter().flat_map(Dom::nodes);
    let unsure = nodes.filter(|node| node.may_hide_tabs() && node.is_rendered() && !node.has(Flags::FOCUSED));
    let mut has_learnt = false;
    for key in unsure.map(Node::key).take(MOST_EDITORS).collect::<Vec<_>>() {
        let Some(acting) = access::acting_if_granted(tab).await else { break };
        let text = async { read(&acting, &Element::of_key(tab, key).await?).await };
        has_learnt |= matches!(text.await, Ok(Some(_)));
    }
    has_learnt
}

/// Puts the whole text in place of the drawn one, in the editors that `wanted` accepts. Asking an editor takes its keys,
/// and so the Act level. The reply names those that are left in part.
pub async fn complete(tab: &GrantedTab, dom: &mut Dom, wanted: fn(Node) -> bool) -> Result<()> {
    let nodes = dom.documents().into_iter().flat_map(Dom::nodes).filter(|node| node.is_rendered() && wanted(*node));
    let editors: Vec<(Key, bool)> = nodes.map(|node| (node.key(), node.is_partly_drawn())).collect();
    let acting = if editors.is_empty() { None } else { access::acting_if_granted(tab).await };
    for (index, (key, is_partial)) in editors.into_iter().enumerate() {
        let editor = Element::of_key(tab, key).await?;
        let text = match acting.as_ref().filter(|_| index < MOST_EDITORS) {
            Some(tab) => read(tab, &editor).await?,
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
