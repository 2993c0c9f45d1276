//! What runs in a tab from a start to a stop: a trace, a video, a demonstration.

mod trace;
mod user_steps;
mod video;
mod vitals;

use tabhand_protocol::args::Size;

pub use self::trace::Tracing;
pub use self::user_steps::StepRecorder;
pub use self::video::{VideoRecorder, frame};
use super::{TabState, tab_state};
use crate::agents::help_requests;
use crate::debugger::Attachment;
use crate::debugger::cdp::overrides::{Reach, Wanted};
use crate::debugger::cdp::{self, Session};
use crate::platform::prelude::*;

pub fn want(tab_state: &TabState, wanted: &mut Wanted) {
    if tab_state.trace.borrow().as_ref().is_some_and(|trace| trace.is_running) {
        wanted.set(Reach::Tab, trace::start(), cdp::EndTracing {});
    }
    if let Some(recorder) = &*tab_state.video.borrow() {
        let Size { width: max_width, height: max_height } = recorder.video.size;
        let start = cdp::StartScreencast { format: "jpeg", quality: 85, max_width, max_height, every_nth_frame: 1 };
        wanted.set(Reach::Tab, start, cdp::StopScreencast {});
    }
    if tab_state.demonstration.borrow().is_some() {
        user_steps::want(tab_state, wanted);
    }
}

pub fn event(attachment: &Attachment, session: &Session, method: &str, params: &JsValue) {
    for tab_state in tab_state::of_tab(attachment.tab) {
        if let Some(trace) = &mut *tab_state.trace.borrow_mut() {
            trace.event(method, params);
            if method == "Runtime.executionContextCreated" {
                trace.frames.extend(attachment.state.borrow().frames_on(|site| tab_state.may(Level::Full, site)));
            }
        }
        if let Some(demonstration) = &mut *tab_state.demonstration.borrow_mut() {
            demonstration.is_private = help_requests::waits_in(attachment.tab);
            demonstration.event(
                &attachment.state.borrow(),
                |site| tab_state.may(Level::Look, site),
                session,
                method,
                params,
            );
        }
    }
}
