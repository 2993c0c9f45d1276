//! Asking a frame's probe, running the few scripts that need the page's own world, and holding objects in it.

use serde_json::json;
use tabhand_protocol::Failure;
use tabhand_snapshot::NodeId;

use crate::cdp::{DescribeNode, Evaluate, Evaluated, NodeInfo, ReleaseObject, Session};
use crate::consent::{Act, COMMAND_MS, Full, GrantedTab, Look};
use crate::frames::Frame;
use crate::probe::{self, Method};
use crate::{Result, chrome, scripting};

impl GrantedTab {
    pub async fn ask<M: Method<Needs = Look>>(&self, frame: &Frame, method: M) -> Result<M::Reply> {
        self.ask_within(frame, method, COMMAND_MS).await
    }

    /// Asks the frame nothing. The answer shows that it runs, and follows the events that were sent before it.
    pub async fn ping(&self, frame: &Frame) -> Result<()> {
        self.ask(frame, probe::Focused {}).await.map(drop)
    }

    pub async fn ask_within<M: Method<Needs = Look>>(&self, frame: &Frame, method: M, ms: f64) -> Result<M::Reply> {
        Box::pin(self.run_probe(frame, method, ms)).await
    }

    /// Tells the probe to stop something, whatever has become of the grant.
    pub fn recall<M: Method<Needs = Look>>(&self, frame: &Frame, method: M) {
        let Some(document) = frame.document.get().map(|document| document.document_id.clone()) else {
            return self.undo(&frame.session, in_probe(frame, method.expression()));
        };
        let (tab, call) = (self.id(), json!(["tabhandProbe", "call", M::NAME, method]));
        wasm_bindgen_futures::spawn_local(async move { scripting::remind(tab, &document, call, COMMAND_MS).await });
    }

    /// A request has a number, by which the probe knows one that comes again after a cut.
    async fn run_probe<M: Method>(&self, frame: &Frame, method: M, ms: f64) -> Result<M::Reply> {
        let (number, request) = ((js_sys::Math::random() * 1e15) as u64, json!(method));
        let expression = format!("tabhandProbe.once({number}, {:?}, {request})", M::NAME);
        let command = Evaluate { await_promise: true, ..in_probe(frame, expression) };
        let answer = match self.send_within(&frame.session, command, ms).await {
            Err(Failure::ForeignFrame) => {
                self.ask_scripted(frame, json!(["tabhandProbe", "once", number, M::NAME, request]), ms).await?
            }
            evaluated => returned(evaluated?, M::NAME)?.result.value,
        };
        let json = answer.as_str().ok_or(Failure::PageChanged)?;
        tabhand_protocol::json::parse(json).map_err(|error| chrome::refused(M::NAME, &error.to_string()))
    }

    /// The debugger's handle for an element.
    pub async fn handle(&self, frame: &Frame, id: NodeId) -> Result<Handle> {
        let found = self.send(&frame.session, in_probe(frame, format!("tabhandProbe.element({id})"))).await?;
        Ok(self.keep(&frame.session, returned(found, "element")?.result.object_id))
    }

    pub fn keep(&self, session: &Session, object: String) -> Handle {
        Handle { tab: self.clone(), session: session.clone(), object, cuts: self.state().cuts }
    }

    pub async fn describe(&self, frame: &Frame, id: NodeId) -> Result<NodeInfo> {
        let handle = self.handle(frame, id).await?;
        Ok(self.send(&frame.session, DescribeNode { object_id: handle.object.clone() }).await?.node)
    }

    /// Runs one of the functions in `extension/page`, in the frame's main world.
    pub async fn in_page(&self, frame: &Frame, source: &str, arguments: &str) -> Result<Handle> {
        let (world, _) = self.state().main_world(frame).ok_or(Failure::PageChanged)?;
        let command = Evaluate {
            expression: format!("{}({arguments})", source.trim_end().trim_end_matches(';')),
            unique_context_id: world.unique,
            ..Evaluate::default()
        };
        let result = returned(self.send(&frame.session, command).await?, "a script in the page")?.result;
        Ok(self.keep(&frame.session, result.object_id))
    }
}

impl GrantedTab<Act> {
    pub async fn perform<M: Method<Needs = Act>>(&self, frame: &Frame, method: M) -> Result<M::Reply> {
        Box::pin(self.run_probe(frame, method, COMMAND_MS)).await
    }
}

impl GrantedTab<Full> {
    pub async fn access<M: Method<Needs = Full>>(&self, frame: &Frame, method: M) -> Result<M::Reply> {
        Box::pin(self.run_probe(frame, method, COMMAND_MS)).await
    }
}

/// An object in a page, released when this is dropped.
pub struct Handle {
    tab: GrantedTab,
    pub session: Session,
    pub object: String,
    cuts: u64,
}

impl Drop for Handle {
    fn drop(&mut self) {
        if !self.object.is_empty() && self.cuts == self.tab.state().cuts {
            self.tab.undo(&self.session, ReleaseObject { object_id: std::mem::take(&mut self.object) });
        }
    }
}

fn in_probe(frame: &Frame, expression: String) -> Evaluate {
    Evaluate { expression, unique_context_id: frame.world.unique.clone(), ..Evaluate::default() }
}

/// The evaluation, unless our own script threw.
pub fn returned(evaluated: Evaluated, during: &str) -> Result<Evaluated> {
    match &evaluated.exception_details {
        Some(exception) => Err(thrown_by(during, &exception.describe())),
        None => Ok(evaluated),
    }
}

/// A node that has left the page reads as a changed page.
pub fn thrown_by(script: &str, thrown: &str) -> Failure {
    if thrown.contains("tabhand:gone") { Failure::PageChanged } else { chrome::refused(script, thrown) }
}
