//! Whose browser profile this is: a person's, or one that Tabhand made.

use tabhand_protocol::LAUNCHED_MARK;

use crate::chrome;

thread_local! {
    // Only the extension's own files can say so. No flag, variable or message reaches this.
    static LAUNCHED: bool = js_sys::Reflect::get(&chrome::manifest(), &"version_name".into())
        .is_ok_and(|name| name.as_string().as_deref() == Some(LAUNCHED_MARK));
}

/// Whether this is the marked copy of the extension, which Tabhand loads only into a profile that it made.
pub fn is_launched() -> bool {
    LAUNCHED.with(|launched| *launched)
}
