//! This browser profile: its name, and whether it is a person's or one that Tabhand made.

use std::cell::RefCell;

use tabhand_protocol::{LAUNCHED_MARK, UNNAMED_PROFILE};

use super::chrome;

thread_local! {
    static TAG: RefCell<String> = RefCell::default();
    // Only the extension's own files can say so. No flag, variable or message reaches this.
    static LAUNCHED: bool = js_sys::Reflect::get(&chrome::manifest(), &"version_name".into())
        .is_ok_and(|name| name.as_string().as_deref() == Some(LAUNCHED_MARK));
}

/// Whether this is the marked copy of the extension, which Tabhand loads only into a profile that it made.
pub fn is_launched() -> bool {
    LAUNCHED.with(|launched| *launched)
}

/// Whether nobody can be looking at this browser.
pub fn is_unattended() -> bool {
    is_launched() && chrome::global().navigator().user_agent().is_ok_and(|agent| agent.contains("Headless"))
}

/// Gives the profile the tag that tells it from other unnamed ones, once and for good.
pub async fn restore() {
    let stored = chrome::stored("local", "profileTag").await.and_then(|tag| Some(tag.as_str()?.to_owned()));
    let is_new = stored.is_none();
    let tag = stored.unwrap_or_else(|| format!("{:04x}", (js_sys::Math::random() * 65_536.0) as u16));
    if is_new {
        let _ = chrome::store("local", "profileTag", tag.clone().into()).await;
    }
    TAG.set(tag);
}

/// The name that the person gave the profile, else one such as `Default-4f2a`.
pub fn name(given: Option<&str>) -> String {
    given.map_or_else(|| TAG.with_borrow(|tag| format!("{UNNAMED_PROFILE}{tag}")), str::to_owned)
}
