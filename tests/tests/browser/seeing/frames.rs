//! Shadow trees and frames are part of the page.

use tabhand_tests::{Route, Shared, json};

/// A button that says when it has been pressed.
fn button(name: &str) -> String {
    format!("<button onclick='this.textContent += ` pressed`'>{name}</button>")
}

#[track_caller]
fn check_usable(shared: &Shared, names: &[&str]) {
    let page = shared.snapshot();
    for name in names {
        shared.click(&page.ref_of(&format!("button \"{name}\""))).has_in("Changes", &format!("{name} pressed"));
    }
    let text = shared.ok("read", json!({ "mode": "page" }));
    assert!(names.iter().all(|name| text.text.contains(&format!("{name} pressed"))), "{text}");
    shared.find("pressed").has(&format!("{} matches", names.len()));
}

#[test]
fn open_and_closed_shadow_roots_and_slots() {
    let shared = Shared::blank();
    let [open, closed, nested, slotted] = ["Open", "Closed", "Nested", "Slotted"].map(button);
    let page = shared.show(&format!(
        "<div><template shadowrootmode=open>{open}<slot name=second></slot><slot>Fallback</slot></template>
           {slotted}<p slot=second>Named slot</p><p slot=none>Unassigned</p></div>
         <my-widget><template shadowrootmode=closed>{closed}
           <span><template shadowrootmode=closed>{nested}</template></span></template></my-widget>"
    ));
    let page = page.lacks("Unassigned").lacks("Fallback").has("Named slot");
    assert!(page.text.find("Named slot") < page.text.find("Slotted"), "not in the order shown: {page}");
    check_usable(&shared, &["Open", "Closed", "Nested", "Slotted"]);
}

#[test]
fn frames_of_every_kind_at_any_depth() {
    let shared = Shared::blank();
    let frame = |host: &str, path: &str| format!("<iframe src='http://{host}.test:$PORT{path}'></iframe>");
    shared.site.page("/same", &button("Same site"));
    shared.site.page("/cross", &(button("Cross site") + &frame("deep", "/deep")));
    shared.site.page("/deep", &(button("Two deep") + &frame("shop", "/home")));
    shared.site.page("/home", &button("Home again"));
    shared.site.page("/sandboxed", &button("Sandboxed"));
    shared.site.page("/scriptless", "<p>No scripts here</p>");
    let page = shared.show(&format!(
        r#"{}{}<iframe srcdoc="{}"></iframe><iframe sandbox=allow-scripts src=/sandboxed></iframe>
        <iframe sandbox src=/scriptless></iframe><iframe id=blank></iframe>
        <script>blank.contentDocument.body.innerHTML = "{}"</script>"#,
        frame("shop", "/same"),
        frame("cross", "/cross"),
        button("Inline"),
        button("Written"),
    ));
    page.has("No scripts here");
    check_usable(&shared, &["Same site", "Cross site", "Two deep", "Home again", "Inline", "Sandboxed", "Written"]);
}

#[test]
fn frames_that_come_late_move_on_or_cannot_be_read() {
    let shared = Shared::blank();
    shared.site.page("/card", "<a href='http://bank.test:$PORT/confirm'>Pay now</a>");
    shared.site.page("/confirm", &button("Confirm"));
    shared.show(
        r#"<button onclick="this.after(Object.assign(document.createElement('iframe'), { src: 'http://pay.test:$PORT/card' }))">
          Check out</button>"#,
    );
    let pay = shared.click("button").has_in("Changes", "Pay now").ref_of("link \"Pay now\"");
    let confirm = shared.click(&pay).has_in("Changes", "Confirm").ref_of("button \"Confirm\"");
    shared.call("click", json!({ "target": pay })).fails("stale-ref");
    shared.click(&confirm).has("Confirm pressed");

    shared.site.route("/refusing", Route::html("Not for frames").header("x-frame-options", "deny"));
    let page = shared.show("<iframe title=Advert src='http://ads.test:$PORT/refusing'></iframe><h1>The rest</h1>");
    page.has_line("iframe \"Advert\"", "cannot be read: ").has("The rest");
}
