//! The agent has a clipboard of its own, and the person's is out of its reach.

use tabhand_tests::{Agent, Browser, Level, Shared, Tab, json};

const PAGE: &str = r#"<input id=own value="the person's"><input id=from value=kettle><input id=to>
    <input id=card autocomplete=cc-number value=4242424242424242><p id=words>Some words</p>
    <div id=rich contenteditable onpaste="window.pasted = event.clipboardData.getData('text/plain')"></div>
    <button id=api onclick="navigator.clipboard.writeText('by the API')">Copy</button>
    <button id=old onclick="from.select(); document.execCommand('copy')">Copy</button>
    <button id=leak onclick="navigator.clipboard.writeText(card.value)">Copy</button>
    <button id=peek onclick="navigator.clipboard.readText().then(text => to.value = text, () => to.value = 'refused')">Paste</button>"#;

fn shortcut(tab: &Tab, field: &str, letter: char) {
    tab.eval(&format!("{field}.focus()"));
    for letter in ['A', letter] {
        for kind in ["rawKeyDown", "keyUp"] {
            let event = json!({ "type": kind, "modifiers": 2, "windowsVirtualKeyCode": letter as u32 });
            tab.send("Input.dispatchKeyEvent", event);
        }
    }
}

/// On this computer's own address, where pages have the clipboard's API, and with the person's text on the clipboard.
fn start() -> Shared {
    let shared = Shared::with(Browser::options().headed(), Agent::options().flags("--caps vision"), Level::Act, PAGE);
    let url = shared.site.url_on("127.0.0.1", "/");
    let going = shared.begin("navigate", json!({ "url": url }));
    shared.browser.prompt().allow();
    going.ok();
    shared.browser.send("Browser.grantPermissions", json!({ "permissions": ["clipboardReadWrite"] }));
    shortcut(&shared.tab, "own", 'C');
    shared
}

#[track_caller]
fn assert_untouched(shared: &Shared) {
    shortcut(&shared.tab, "to", 'V');
    shared.tab.holds("to.value", "the person's");
}

#[test]
fn the_persons_clipboard_is_neither_read_nor_changed() {
    let shared = start();
    shared.click("#to");
    for key in ["ControlOrMeta+v", "Control+Shift+V", "Shift+Insert", "Control+a+v"] {
        assert!(shared.call("press_key", json!({ "key": key })).is_error, "{key}");
    }
    shared.ok("click", json!({ "target": "#to", "button": "middle", "doubleClick": true }));
    shared.ok("mouse_down", json!({ "button": "middle" }));
    shared.ok("mouse_up", json!({ "button": "middle" }));
    shared.tab.holds("to.value", "");
    shared.click("#peek");
    shared.tab.holds("to.value", "refused");

    for (button, copied) in [("#api", "by the API"), ("#old", "kettle")] {
        shared.click(button).has("your own clipboard");
        shared.type_into("#to", "");
        shared.press("ControlOrMeta+v");
        shared.tab.holds("to.value", copied);
    }
    assert_untouched(&shared);
}

#[test]
fn copy_cut_and_paste_work_but_never_on_a_masked_value() {
    let shared = start();
    let take = |field: &str, key: &str| {
        shared.click(field);
        shared.press("ControlOrMeta+a");
        shared.call("press_key", json!({ "key": key }))
    };
    take("#from", "ControlOrMeta+c").ok().has("Copied 6 characters");
    take("#to", "ControlOrMeta+v").ok();
    take("#from", "Shift+Delete").ok();
    take("#rich", "Shift+Insert").ok();
    shared.tab.holds("[from.value, to.value, rich.innerText, pasted]", ["", "kettle", "kettle", "kettle"]);
    shared.ok("click", json!({ "target": "#words", "doubleClick": true }));
    shared.tab.eval("getSelection().selectAllChildren(words)");
    shared.press("Control+Insert");
    take("#to", "ControlOrMeta+v").ok();
    shared.tab.until("to.value.trim() === 'Some words'");

    take("#card", "ControlOrMeta+c").fails("wrong-element");
    take("#card", "ControlOrMeta+x").fails("wrong-element");
    shared.click("#leak").has("masked value");
    take("#to", "ControlOrMeta+v").fails("not-found").lacks("4242");
    shared.tab.holds("[card.value, to.value.trim()]", ["4242424242424242", "Some words"]);
    assert_untouched(&shared);
}
