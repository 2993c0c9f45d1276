//! Tells the probe which elements have a mouse listener, which no script can see.
//!
//! React delegates its listeners, but sets `onclick` on each element that has one, so those show too.

use std::collections::HashSet;

use futures::future::join_all;
use serde_json::json;
use tabhand_protocol::{Failure, Shortfall};

use super::Handle;
use crate::access::GrantedTab;
use crate::debugger::Frame;
use crate::debugger::cdp::{CallOn, Evaluate, GetListeners, ResolveNode};
use crate::platform::Result;

const EVENTS: [&str; 8] =
    ["click", "dblclick", "mousedown", "pointerdown", "contextmenu", "mouseenter", "mouseover", "drop"];

/// Each element costs a command to mark. A document with more than this is not asked again.
const MOST_ELEMENTS: usize = 300;

pub fn shortfall(frame: &Frame) -> Option<Shortfall> {
    frame.listeners.has_too_many.get().then_some(Shortfall::Listeners { most: MOST_ELEMENTS })
}

/// The elements that listen. `None` if there are too many.
pub async fn find(tab: &GrantedTab, frame: &Frame) -> Result<Option<HashSet<i64>>> {
    let (session, known) = (&frame.session, &frame.listeners);
    if known.has_too_many.get() {
        return Ok(None);
    }
    if known.document.get().is_none() {
        // Only the listeners of the object's own world are reported. `pierce` would lift that, and reach into shadow
        // trees, but it can crash the renderer.
        let (world, _) = tab.state().main_world(frame).ok_or(Failure::PageChanged)?;
        let command =
            Evaluate { expression: "document".into(), unique_context_id: world.unique, ..Evaluate::default() };
        let document = tab.send(session, command).await?.result.object_id;
        known.document.get_or_init(|| document);
    }
    let document = known.document.get().cloned().unwrap_or_default();
    let all = tab.send(session, GetListeners { object_id: document, depth: -1 }).await?;
    let nodes = all.listeners.into_iter().filter(|listener| EVENTS.contains(&&*listener.r#type));
    let nodes: HashSet<_> = nodes.map(|listener| listener.backend_node_id).collect();
    known.has_too_many.set(nodes.len() > MOST_ELEMENTS);
    Ok((!known.has_too_many.get()).then_some(nodes))
}

/// True if it has marked anything new.
pub async fn mark(tab: &GrantedTab, frame: &Frame, nodes: HashSet<i64>) -> Result<bool> {
    let (session, known) = (&frame.session, &frame.listeners);
    let earlier = known.marked.replace(nodes.clone());
    let resolve =
        |backend_node_id| tab.send(session, ResolveNode { backend_node_id, execution_context_id: frame.world.id });
    let resolved = join_all(nodes.difference(&earlier).copied().map(resolve)).await;
    let handles: Vec<_> =
        resolved.into_iter().flatten().map(|node| Handle::new(tab, session, node.object.object_id)).collect();
    let arguments: Vec<_> = handles
        .iter()
        .filter(|handle| !handle.object.is_empty())
        .map(|handle| json!({ "objectId": handle.object }))
        .collect();
    if let Some(first) = handles.iter().find(|handle| !handle.object.is_empty()) {
        let function_declaration = "function (...nodes) { tabhandProbe.markListening(nodes) }";
        tab.send(
            session,
            CallOn { function_declaration, object_id: first.object.clone(), arguments, ..CallOn::default() },
        )
        .await?;
    }
    Ok(!handles.is_empty())
}
