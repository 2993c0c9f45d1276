//! Giving a page input, and telling truthfully what came of it.

mod answers;
mod background;
mod batch;
mod choosing;
mod clipboard;
mod custom_controls;
mod dialogs;
mod files;
mod inner_controls;
mod libraries;
mod navigation;
mod pointing;
mod reaching;
mod right_field;
mod scrolling;
mod settling;
mod tabs;
mod typing;

use tabhand_tests::{Agent, Browser, Level, Shared};

/// For tests of actions that fail only when their time is up.
fn impatient() -> Shared {
    Shared::within(Browser::used(), Agent::options().flags("--timeout-action 1000"), Level::Act, "")
}
