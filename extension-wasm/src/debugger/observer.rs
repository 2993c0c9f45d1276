//! How the debugger tells and asks the layers above it, without knowing them.

use std::cell::Cell;
use std::rc::Rc;

use tabhand_protocol::TabId;
use wasm_bindgen::JsValue;

use super::Attachment;
use super::cdp::Session;
use super::cdp::overrides::{SetupCommand, Wanted};
use crate::agents::Agent;

pub trait Observer {
    /// An agent is about to use the tab. The debugger may not be attached yet, and then the console's backlog is to come.
    fn admitted(&self, _agent: &Rc<Agent>, _: TabId) {}
    fn attached(&self, _: TabId) {}
    fn detached(&self, _: TabId) {}
    fn navigated(&self, _: TabId, _loader: &str) {}
    fn event(&self, _: &Rc<Attachment>, _: &Session, _method: &str, _params: &JsValue) {}

    fn wanted(&self, _: TabId) -> Wanted {
        Wanted::default()
    }

    /// What to do with a paused request, if not to let it go on.
    fn answer_request(&self, _: &Attachment, _paused: &JsValue) -> Option<SetupCommand> {
        None
    }

    /// The number to acknowledge a frame of the screencast by, if more are wanted.
    fn video_frame(&self, _: &Rc<Attachment>, _frame: &JsValue) -> Option<i64> {
        None
    }

    /// Whether detaching would undo or miss something.
    fn needs_debugger(&self, _: TabId) -> bool {
        false
    }
}

impl Observer for () {}

thread_local! {
    static OBSERVER: Cell<&'static dyn Observer> = Cell::new(&());
}

pub fn set_observer(observer: &'static dyn Observer) {
    OBSERVER.set(observer);
}

pub(in crate::gate) fn observer() -> &'static dyn Observer {
    OBSERVER.get()
}
