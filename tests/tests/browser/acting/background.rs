//! Working in a tab that is not in front. A headless browser hides what goes wrong there, so these have windows.
#![cfg(target_os = "linux")]

use tabhand_tests::{Agent, Browser, Level, Shared, Tab, json};

use crate::seeing::screenshots::{GREEN, decode};

const WORK: &str = r#"<title>Work</title><input id=note aria-label=Note><p id=out></p>
    <button id=paint onclick="requestAnimationFrame(() => setTimeout(() => {
      out.textContent = 'Painted'; document.documentElement.style.background = 'lime' }, 100))">Paint</button>
    <select id=size><option>Small<option>Large</select>
    <button id=far style="display: block; margin-top: 3000px" onmouseenter="out.textContent = 'Hovered'">Far</button>"#;

/// Shares a tab, and puts in front of it one in which the person is typing and which notes each loss of focus.
fn behind_the_persons_tab() -> (Shared, Tab) {
    let shared = Shared::with(Browser::options().headed(), Agent::options(), Level::Act, WORK);
    let front = shared.browser.open(&shared.site.page("/letter", "<textarea id=letter></textarea>"));
    front.bring_to_front();
    front.click("#letter");
    front.until("document.hasFocus()");
    front.eval(
        "var lost = [];
         for (const type of ['blur', 'visibilitychange']) addEventListener(type, () => lost.push(type), true)",
    );
    front.type_text("Dear ");
    (shared, front)
}

#[track_caller]
fn check_undisturbed(front: &Tab) {
    front.type_text("Ada");
    front.holds("[lost, letter.value, document.hasFocus()]", json!([[], "Dear Ada", true]));
}

#[test]
fn everything_works_behind_the_persons_tab() {
    let (shared, front) = behind_the_persons_tab();
    shared.type_into("#note", "Hello");
    shared.press("!");
    shared.click("#paint").has_in("Changes", "Painted").lacks("Still pending");
    shared.ok("select_option", json!({ "target": "#size", "values": ["Large"] }));
    shared.ok("hover", json!({ "target": "#far" }));
    shared.tab.holds("[note.value, size.value, out.textContent]", ["Hello!", "Large", "Hovered"]);
    shared.ok("scroll", json!({ "to": "top" })).has("(top)");
    for arguments in [json!({}), json!({ "fullPage": true })] {
        let picture = decode(&shared.ok("take_screenshot", arguments));
        assert_eq!(picture[(picture.width() / 2, picture.height() / 2)], GREEN);
    }
    shared.ok("navigate", json!({ "url": shared.site.page("/next", WORK) }));
    shared.click("#paint").has_in("Changes", "Painted");
    check_undisturbed(&front);

    shared.ok("close", json!({}));
    shared.tab.until("document.hidden");
}

#[test]
fn tabs_are_opened_and_selected_behind_and_shown_only_on_request() {
    let (shared, front) = behind_the_persons_tab();
    shared.ok("tabs", json!({ "action": "new", "url": shared.site.page("/second", WORK) }));
    shared.click("#paint").has_in("Changes", "Painted");
    shared.ok("close", json!({}));
    shared.ok("tabs", json!({ "action": "select", "index": 0 }));
    shared.site.page("/manual", "<title>Manual</title>");
    shared.show("<a href=/manual target=_blank>Manual</a> <button onclick='window.open(`/manual`)'>Open</button>");
    shared.click("a").has_in("Events", "A new tab opened").has_in("Events", "Manual");
    check_undisturbed(&front);
    // Nothing keeps the browser from raising a tab that a script opens.
    shared.click("button").has_in("Events", "A new tab opened");
    front.until("!document.hidden");

    shared.ok("tabs", json!({ "action": "select", "index": 0, "show": true })).has("showed it");
    front.until("document.hidden");
}
