use tabhand_tests::{Browser, Level, Shared, Site, json, until};

#[test]
fn a_dialog_is_named_blocks_other_calls_and_is_answered() {
    let shared = Shared::new(
        Level::Act,
        r#"<button id=tell onclick="alert('Saved'); note.textContent = 'Told'">Tell</button>
        <button id=ask onclick="note.textContent = `Sure: ${confirm('Delete it?')}`">Ask</button>
        <button id=query onclick="note.textContent = `Named: ${prompt('Name?')}`">Query</button><p id=note></p>"#,
    );
    let answer = |arguments| shared.call("handle_dialog", arguments);
    answer(json!({ "accept": true })).fails("no-dialog");

    shared.click("#tell").has("the alert dialog \"Saved\"");
    shared.call("snapshot", json!({})).fails("dialog-open").has("browser_handle_dialog");
    shared.call("click", json!({ "target": "#ask" })).fails("dialog-open");
    answer(json!({ "accept": true })).ok().has_in("Changes", "Told");

    for accept in [true, false] {
        shared.click("#ask").has("the confirm dialog \"Delete it?\"");
        answer(json!({ "accept": accept })).ok();
        shared.tab.holds("note.textContent", format!("Sure: {accept}"));
    }
    shared.click("#query").has("the prompt dialog");
    answer(json!({ "accept": true, "promptText": "Ada" })).ok().has_in("Changes", "Named: Ada");
}

#[test]
fn a_page_that_asks_before_it_is_left_can_be_kept_or_left() {
    let html = "<button onclick='onbeforeunload = event => event.preventDefault()'>Edit</button>";
    let shared = Shared::new(Level::Act, html);
    let leave = json!({ "url": shared.site.page("/next", "<h1>Next</h1>") });
    shared.click("button");

    shared.call("navigate", leave.clone()).has("the beforeunload dialog");
    shared.ok("handle_dialog", json!({ "accept": false }));
    shared.tab.holds("location.pathname", "/");
    shared.call("navigate", leave).has("the beforeunload dialog");
    shared.ok("handle_dialog", json!({ "accept": true })).has("heading \"Next\"");
}

#[test]
fn a_dialog_from_before_attaching_needs_the_person() {
    let (site, browser) = (Site::start(), Browser::options().headed().start());
    let tab = browser.open(&site.page("/", "<h1>Behind the dialog</h1>"));
    tab.eval("setTimeout(() => { navigator.sendBeacon('/alerting'); alert('Session expired') })");
    until("the alert", || site.hits("/alerting") == 1);

    let agent = browser.agent();
    let asking = agent.begin("snapshot", json!({}));
    browser.prompt().allow();
    asking.reply().fails("needs-person");
}
