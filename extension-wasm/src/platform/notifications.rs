//! Desktop notifications, which stay until they are cleared.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::json;

use super::{chrome, clock};

thread_local! {
    static WANTED: RefCell<HashSet<String>> = RefCell::default();
}

pub fn show(id: &str, title: &str, message: &str, button: Option<&str>) {
    let buttons: Vec<_> = button.iter().map(|title| json!({ "title": title })).collect();
    let options = json!({
        "type": "basic", "iconUrl": chrome::own_origin() + "/icons/128.png", "title": title, "message": message,
        "buttons": buttons, "requireInteraction": true,
    });
    let id = id.to_owned();
    WANTED.with_borrow_mut(|wanted| wanted.insert(id.clone()));
    clock::spawn(async move {
        let _ = chrome::run("notifications.create", json!([id, options])).await;
        // The browser first loads the icon, so clearing can overtake it.
        if !WANTED.with_borrow(|wanted| wanted.contains(&id)) {
            clear(&id);
        }
    });
}

pub fn clear(id: &str) {
    WANTED.with_borrow_mut(|wanted| wanted.remove(id));
    chrome::fire("notifications.clear", json!([id]));
}
