//! What lasts in a tab between calls: logs, overrides and recordings. Also cookies. Nothing here knows a tool.

pub mod cookies;
pub mod databases;
pub mod logs;
pub mod overrides;
pub mod recordings;
pub mod tab_state;

pub use self::overrides::Overrides;
pub use self::tab_state::TabState;
use crate::agents::Agent;
use crate::debugger::cdp::Session;
use crate::debugger::cdp::overrides::{SetupCommand, Wanted};
use crate::debugger::{self, Attachment};
use crate::platform::prelude::*;

pub struct Observer;

impl debugger::Observer for Observer {
    fn admitted(&self, agent: &Rc<Agent>, tab: TabId) {
        if tab_state::find(&agent.id, tab).is_none() {
            if tab_state::of_agent(agent, tab).holds_scripts_back() {
                agent.tell(Event::ScriptsHeldBack);
            }
            // Another agent may have the tab attached, without this one's presets.
            debugger::reapply();
        }
    }

    fn attached(&self, tab: TabId) {
        tab_state::of_tab(tab).iter().for_each(|state| state.logs.borrow_mut().attached());
    }

    fn detached(&self, tab: TabId) {
        tab_state::of_tab(tab).iter().for_each(|state| state.logs.borrow_mut().detached());
    }

    fn navigated(&self, tab: TabId, loader: &str) {
        for state in tab_state::of_tab(tab) {
            state.logs.borrow_mut().turn_page(loader);
            state.highlights.set(false);
        }
    }

    fn event(&self, attachment: &Rc<Attachment>, session: &Session, method: &str, params: &JsValue) {
        logs::event(attachment, session, method, params);
        recordings::event(attachment, session, method, params);
    }

    fn wanted(&self, tab: TabId) -> Wanted {
        overrides::wanted(tab)
    }

    fn answer_request(&self, attachment: &Attachment, paused: &JsValue) -> Option<SetupCommand> {
        overrides::rules::answer(attachment.tab, &attachment.state.borrow(), &chrome::from_js(paused).ok()?)
    }

    fn video_frame(&self, attachment: &Rc<Attachment>, frame: &JsValue) -> Option<i64> {
        recordings::frame(attachment, frame)
    }

    fn needs_debugger(&self, tab: TabId) -> bool {
        tab_state::of_tab(tab).iter().any(|state| state.needs_debugger()) || !overrides::wanted(tab).is_empty()
    }
}
