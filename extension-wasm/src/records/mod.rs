//! What runs in a tab from a start to a stop: a trace, a video, a demonstration.

mod demonstration;
mod film;
mod trace;
mod vitals;

use serde_json::json;
use tabhand_protocol::Level;
use wasm_bindgen::JsValue;

pub use self::demonstration::Demonstrating;
pub use self::film::{Filming, frame};
pub use self::trace::Tracing;
use crate::cdp::Session;
use crate::debugger::{Attachment, SCREENCAST};
use crate::holdings::{self, Holding};
use crate::overrides::{Reach, Wanted};

pub fn want(holding: &Holding, wanted: &mut Wanted) {
    if holding.trace.borrow().as_ref().is_some_and(|trace| trace.is_running) {
        wanted.switch(Reach::Tab, "Tracing.start", trace::configuration(), "Tracing.end");
    }
    if let Some(film) = &*holding.film.borrow() {
        let params = json!({ "format": "jpeg", "quality": 85, "maxWidth": film.video.size.width, "maxHeight": film.video.size.height });
        wanted.switch(Reach::Tab, SCREENCAST, params, "Page.stopScreencast");
    }
    if holding.demonstration.borrow().is_some() {
        demonstration::want(holding, wanted);
    }
}

pub fn event(attachment: &Attachment, session: &Session, method: &str, params: &JsValue) {
    for holding in holdings::of_tab(attachment.tab) {
        if let Some(trace) = &mut *holding.trace.borrow_mut() {
            trace.event(method, params);
            if method == "Runtime.executionContextCreated" {
                trace.frames.extend(attachment.state.borrow().frames_on(|site| holding.may(Level::Full, site)));
            }
        }
        if let Some(demonstration) = &mut *holding.demonstration.borrow_mut() {
            demonstration.is_private = crate::handovers::waits_in(attachment.tab);
            demonstration.event(
                &attachment.state.borrow(),
                |site| holding.may(Level::Look, site),
                session,
                method,
                params,
            );
        }
    }
}
