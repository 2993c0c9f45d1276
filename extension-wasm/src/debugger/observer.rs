//! How the debugger tells and asks the layers above it, without knowing them.

use super::Attachment;
use super::cdp::Session;
use super::cdp::overrides::{SetupCommand, Wanted};
use crate::agents::Agent;
use crate::platform::prelude::*;

/// `crate::OBSERVER` is the one that there is.
pub trait Observer {
    /// An agent is about to use the tab. The debugger may not be attached yet, and then the console's backlog is to come.
    fn admitted(&self, agent: &Rc<Agent>, tab: TabId);
    fn attached(&self, tab: TabId);
    fn detached(&self, tab: TabId);
    fn navigated(&self, tab: TabId, loader: &str);
    fn event(&self, attachment: &Rc<Attachment>, session: &Session, method: &str, params: &JsValue);
    fn wanted(&self, tab: TabId) -> Wanted;
    /// What to do with a paused request, if not to let it go on.
    fn answer_request(&self, attachment: &Attachment, paused: &JsValue) -> Option<SetupCommand>;
    /// The number to acknowledge a frame of the screencast by, if more are wanted.
    fn video_frame(&self, attachment: &Rc<Attachment>, frame: &JsValue) -> Option<i64>;
    /// Whether detaching would undo or miss something.
    fn needs_debugger(&self, tab: TabId) -> bool;
}
