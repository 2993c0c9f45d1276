//! Ways round consent, none of which may compile. `cargo xtask test` builds this as a module of the worker, and expects
//! exactly the error that each line names.

use crate::access::{self, GrantedTab};
use crate::debugger::cdp::overrides::{Reach, Wanted};
use crate::debugger::{self, Act, Attachment, Frame, cdp, probe};

async fn above_its_level(look: &GrantedTab, act: &GrantedTab<Act>, frame: &Frame) {
    look.input(&None, cdp::KeyEvent::default()).await; // E0599
    look.send(&None, cdp::Navigate::default()); // E0277
    look.ask(frame, probe::SetValue::default()); // E0277
    act.send(&None, cdp::RunScript::default()); // E0277
    act.send(&None, cdp::GetCookies {}); // E0277
    act.ask(frame, probe::StorageItems::default()); // E0277
    act.send(&None, cdp::PauseRequests::default()); // E0277
}

fn past_the_checks(tab: &GrantedTab, attachment: &Attachment, wanted: &mut Wanted) {
    debugger::attach(1, 0.0); // E0603
    attachment.post_raw(&None, "Runtime.evaluate", &serde_json::Value::Null); // E0624
    attachment.fire(&None, cdp::RunScript::default()); // E0624
    attachment.observe(&None, cdp::GetCookies {}); // E0277
    wanted.set(Reach::Tab, cdp::RunScript::default(), cdp::EndTracing {}); // E0277
    access::content_script::remind(1, "", serde_json::Value::Null, 0.0); // E0603
    access::granted_tab::reattached(tab, tab.attachment()); // E0603
}

fn out_of_nothing(tab: &GrantedTab) {
    let _: GrantedTab<Act> = GrantedTab(tab.clone()); // E0423
    let _ = &tab.0; // E0616
    crate::consent::change(|_| ()); // E0425
}
