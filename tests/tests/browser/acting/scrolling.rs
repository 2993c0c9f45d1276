//! Scrolling moves what the person's wheel would, and a picture says what it lacks of a region that scrolls.

use tabhand_tests::{Level, Shared, json};

const LONG: &str = "<p style='height: 5000px'>Long</p>";

#[test]
fn the_region_before_the_person_scrolls() {
    let shared = Shared::blank();
    let list = format!("<div id=it style='height: 200px; overflow: auto'>{LONG}</div>");
    let over = "position: fixed; inset: 20%; background: white";
    for html in [
        format!("{LONG}<div role=dialog aria-modal=true style='{over}'>{list}</div>"),
        format!("{LONG}<div role=dialog style='{over}'>{list}</div>"),
        format!(
            "{LONG}<div role=dialog aria-modal=true style='position: fixed; inset: 0 0 0 80%; background: white'>{list}</div>"
        ),
        format!(
            "{LONG}<div id=it style='position: fixed; inset: 0; overflow: auto'><div role=dialog aria-modal=true>{LONG}</div></div>"
        ),
        format!("{LONG}<dialog id=modal>{list}</dialog><script>modal.showModal()</script>"),
        format!("<main id=it style='height: 100vh; overflow: auto'>{LONG}</main>"),
        format!(
            "<body style='overflow: hidden'><nav style='position: fixed; left: 100%; width: 200%; height: 100%; overflow: auto'>{LONG}</nav>{list}{LONG}"
        ),
    ] {
        shared.show(&html);
        shared.ok("scroll", json!({ "amount": 150 })).has("to y 150");
        shared.tab.holds("[it.scrollTop, scrollY]", [150, 0]);
    }

    // A banner that calls itself modal has nothing to scroll, and a box in an article is not what is meant.
    shared.show(&format!("<div role=dialog aria-modal=true style='position: fixed; bottom: 0'>Cookies</div><div style='height: 90vh; overflow: auto'>{LONG}</div>{LONG}"));
    shared.ok("scroll", json!({ "amount": 150 })).has("the page to y 150");

    shared.show(&format!(
        "<iframe title=App style='position: fixed; inset: 0; width: 100%; height: 100%' srcdoc=\"{LONG}\"></iframe>"
    ));
    shared.ok("scroll", json!({ "amount": 150 })).has("iframe \"App\"");
    shared.tab.holds("frames[0].scrollY", 150);
    shared.show(&format!("<iframe srcdoc='<p id=short>Short</p>'></iframe>{LONG}"));
    shared.ok("scroll", json!({ "target": "#short", "amount": 150 }));
    shared.tab.holds("scrollY", 150);
}

#[test]
fn a_list_that_a_script_scrolls_gets_the_wheel() {
    let html = "<div id=list role=list aria-label=Rows style='position: fixed; inset: 0; overflow: hidden'></div>
        <script>
          var first = 0;
          const draw = () => list.innerHTML = [0, 1, 2].map(n => `<div role=listitem style='height: 33%'>Row ${first + n}</div>`).join('');
          list.onwheel = event => { event.preventDefault(); first = Math.max(0, Math.min(500, first + Math.round(event.deltaY / 20))); draw() };
          draw();
        </script>";
    let shared = Shared::blank();
    shared.show(html);
    shared.ok("scroll", json!({ "amount": 200 })).has("Scrolled list \"Rows\"").has("Row 12");
    shared.ok("scroll", json!({ "target": "#list", "to": "bottom" })).has("Row 502");
    shared.ok("scroll", json!({})).has("Nothing moved");

    // Nothing shows that this box scrolls, so the wheel could mean anything there.
    let looking = Shared::new(Level::Look, html);
    looking.ok("scroll", json!({})).has("Nothing moved");
    looking.tab.holds("first", 0);
}

#[test]
fn a_full_page_picture_names_the_region_that_scrolls() {
    let shared = Shared::blank();
    let picture = || shared.ok("take_screenshot", json!({ "fullPage": true }));
    shared.show(&format!(
        "<body style='margin: 0; overflow: hidden'><main style='height: 100vh; overflow: auto'>{LONG}</main>"
    ));
    picture().has_line("scrolls by itself", "main [ref=");
    shared.show(&format!("<iframe style='width: 90vw; height: 90vh' srcdoc=\"{LONG}\"></iframe>"));
    picture().has_line("scrolls by itself", "iframe");
    shared.show("<p style='height: 1500px'>Plain</p>");
    picture().lacks("scrolls");
}
