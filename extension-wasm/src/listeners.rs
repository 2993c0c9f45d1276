//! Tells the probe which elements have a mouse listener, which no script can see.
//!
//! React delegates its listeners, but sets `onclick` on each element that has one, so those show too.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;

use futures::future::join_all;
use serde_json::json;

use crate::Result;
use crate::cdp::{CallOn, GetListeners, ResolveNode};
use crate::consent::GrantedTab;
use crate::frames::{Frame, in_probe};

const EVENTS: [&str; 8] =
    ["click", "dblclick", "mousedown", "pointerdown", "contextmenu", "mouseenter", "mouseover", "drop"];

/// The most elements that one look marks. Each costs a command; the next look goes on with the rest.
const PER_LOOK: usize = 60;

/// What has been found out about one document.
#[derive(Debug, Default)]
pub struct Known {
    document: OnceCell<String>,
    marked: RefCell<HashSet<i64>>,
}

impl GrantedTab {
    pub async fn mark_listeners(&self, frame: &Frame) -> Result<()> {
        let (session, known) = (&frame.session, &frame.listeners);
        if known.document.get().is_none() {
            let document = self.send(session, in_probe(frame, "document".into())).await?.result.object_id;
            known.document.get_or_init(|| document);
        }
        let document = known.document.get().cloned().unwrap_or_default();
        let all = self.send(session, GetListeners { object_id: document.clone(), depth: -1, pierce: true }).await?;
        let nodes = all.listeners.into_iter().filter(|listener| EVENTS.contains(&&*listener.r#type));
        let new = nodes.map(|listener| listener.backend_node_id).filter(|&node| known.marked.borrow_mut().insert(node));
        let resolve =
            |backend_node_id| self.send(session, ResolveNode { backend_node_id, execution_context_id: frame.world.id });
        let resolved = join_all(new.take(PER_LOOK).map(resolve)).await;
        let handles: Vec<_> =
            resolved.into_iter().flatten().map(|node| self.keep(session, node.object.object_id)).collect();
        let arguments: Vec<_> = handles
            .iter()
            .filter(|handle| !handle.object.is_empty())
            .map(|handle| json!({ "objectId": handle.object }))
            .collect();
        if !arguments.is_empty() {
            let function_declaration = "function (...nodes) { tabhandProbe.markListening(nodes) }";
            self.send(session, CallOn { function_declaration, object_id: document, arguments, ..CallOn::default() })
                .await?;
        }
        Ok(())
    }
}
