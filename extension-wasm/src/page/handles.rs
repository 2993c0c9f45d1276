//! Objects in a page, which the debugger holds for the worker.

use tabhand_snapshot::NodeId;

use crate::access::{Cleanup, GrantedTab};
use crate::debugger::Frame;
use crate::debugger::cdp::{DescribeNode, Evaluate, NodeInfo, Session};
use crate::platform::prelude::*;

/// The debugger's handle for an element.
pub async fn of(tab: &GrantedTab, frame: &Frame, id: NodeId) -> Result<Handle> {
    let found = tab.send(&frame.session, frame.in_probe(format!("tabhandProbe.element({id})"))).await?;
    Ok(Handle::new(tab, &frame.session, found.returned("element")?.object_id))
}

pub async fn describe(tab: &GrantedTab, frame: &Frame, id: NodeId) -> Result<NodeInfo> {
    let handle = of(tab, frame, id).await?;
    Ok(tab.send(&frame.session, DescribeNode { object_id: handle.object.clone() }).await?.node)
}

/// Runs one of the functions in `extension/page`, in the frame's main world.
pub async fn run_in_page(tab: &GrantedTab, frame: &Frame, source: &str, arguments: &str) -> Result<Handle> {
    let (world, _) = tab.state().main_world(frame).ok_or(Failure::PageChanged)?;
    let command = Evaluate {
        expression: format!("{}({arguments})", chrome::expression(source)),
        unique_context_id: world.unique,
        ..Evaluate::default()
    };
    let result = tab.send(&frame.session, command).await?.returned("a script in the page")?;
    Ok(Handle::new(tab, &frame.session, result.object_id))
}

/// An object in a page, released when this is dropped.
pub struct Handle {
    tab: GrantedTab,
    pub session: Session,
    pub object: String,
    cuts: u64,
}

impl Handle {
    pub fn new(tab: &GrantedTab, session: &Session, object: String) -> Self {
        Self { tab: tab.clone(), session: session.clone(), object, cuts: tab.state().cuts }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if !self.object.is_empty() && self.cuts == self.tab.state().cuts {
            self.tab.clean_up(Cleanup::Object(self.session.clone(), std::mem::take(&mut self.object)));
        }
    }
}
