//! The service worker of Tabhand's extension. It enforces consent, and does each operation's steps beside the tab.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod activity;
mod agents;
mod asking;
mod brake;
mod call;
mod canvas;
mod cdp;
mod chrome;
mod clipboard;
mod clock;
mod consent;
mod covers;
mod debugger;
mod downloads;
mod element;
mod fence;
mod frames;
mod handovers;
mod holdings;
mod jar;
mod journal;
mod keyboard;
mod keys;
mod link;
mod listeners;
mod locators;
mod marks;
mod mouse;
mod notices;
mod overrides;
mod own_tabs;
mod pages;
mod person;
mod popups;
mod probe;
mod profile;
mod receipt;
mod records;
mod report;
mod scripting;
mod settle;
mod shield;
mod sight;
mod signs;
mod tools;
mod turns;
mod upgrade;
mod waking;
mod watchdog;

use js_sys::{Array, Function};
use serde::de::DeserializeOwned;
use tabhand_protocol::Failure;
use wasm_bindgen::prelude::*;

type Result<T, E = Failure> = std::result::Result<T, E>;

thread_local! {
    static CRASHED: std::cell::OnceCell<Function> = const { std::cell::OnceCell::new() };
}

/// `crashed` is called on a panic, after which nothing in this instance can be trusted.
#[wasm_bindgen]
pub async fn start(crashed: Function) {
    CRASHED.with(|known| drop(known.set(crashed)));
    std::panic::set_hook(Box::new(|panic| {
        web_sys::console::error_1(&panic.to_string().into());
        CRASHED.with(|crashed| drop(crashed.get().map(|crashed| crashed.call0(&JsValue::NULL))));
    }));
    fence::restore().await;
    futures::join!(consent::restore(), activity::restore(), debugger::release_leftovers(), popups::note_front_tabs());
    futures::join!(profile::restore(), own_tabs::restore(), consent::forget_closed_tabs());
    link::start().await;
}

/// Takes the events that `extension/worker.js` listens for.
#[wasm_bindgen]
pub fn dispatch(event: &str, args: Array) {
    // An event whose arguments cannot be read is not one that we act on.
    let _ = route(event, &args);
    clock::wake();
}

fn route(event: &str, args: &Array) -> Option<()> {
    fn arg<T: DeserializeOwned>(args: &Array, index: u32) -> Option<T> {
        chrome::from_js(&args.get(index)).ok()
    }
    match event {
        "alarm" | "startup" => {
            watchdog::review();
            link::connect();
        }
        "command" => person::shortcut(&arg::<String>(args, 0)?, arg(args, 1)),
        "debuggerDetach" => debugger::detached(arg(args, 0)?, &arg::<String>(args, 1)?),
        "debuggerEvent" => debugger::event(arg(args, 0)?, &args.get(1).as_string()?, &args.get(2)),
        "installed" => person::installed(arg(args, 0)?),
        "menuClicked" => person::menu(arg(args, 0)?, arg(args, 1)),
        "notificationButton" => person::notification(&arg::<String>(args, 0)?, true),
        "notificationClicked" => person::notification(&arg::<String>(args, 0)?, false),
        "pageConnected" => pages::connected(args.get(0).unchecked_into()),
        "tabActivated" => popups::activated(arg(args, 0)?),
        "tabOpenedByPage" => popups::opened(arg(args, 0)?),
        "tabRemoved" => consent::tab_removed(arg(args, 0)?),
        "tabReplaced" => consent::tab_replaced(arg(args, 1)?, arg(args, 0)?),
        "tabUpdated" => {
            marks::tab_updated(arg(args, 0)?, &arg(args, 1)?);
            pages::publish_soon();
        }
        _ => {}
    }
    Some(())
}

/// Brings everything that shows or waits on grants, prompts and agents up to date.
fn changed() {
    clock::wake();
    debugger::reapply();
    fence::update();
    marks::update();
    pages::publish();
}
