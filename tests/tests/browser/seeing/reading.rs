//! `browser_find`, `browser_read` and `browser_scroll`.

use tabhand_tests::{Level, Shared, json};

#[test]
fn find_gives_usable_refs_with_their_context() {
    let shared = Shared::new(
        Level::Act,
        r#"<h2>Invoices</h2><p>INV-101 is <b>over</b>due</p><p>INV-102 is paid</p><p hidden>INV-103 is secret</p>
        <section aria-label=Archive style="margin-top: 9000px"><button onclick="window.done = true">Restore INV-007</button></section>"#,
    );
    let find = |arguments| shared.call("find", arguments);
    shared.find("OVERDUE").has("1 match").has("heading \"Invoices\"").lacks("INV-102");
    find(json!({ "regex": "/inv-\\d+/i" })).ok().has("3 matches").lacks("secret");
    find(json!({ "regex": "INV", "maxResults": 1 })).ok().has("1 of 3 matches");
    shared.find("INV-103").has("No match");
    find(json!({ "regex": "(" })).fails("invalid-argument").has("`regex`");
    find(json!({})).fails("invalid-argument");
    shared.click(&shared.find("restore").has("region \"Archive\"").ref_of("button"));
    shared.tab.holds("done", true);
}

#[test]
fn read_gives_markdown_of_what_is_visible() {
    let prose =
        "<p>A kettle, kept clean and never boiled dry, will outlast the stove that it stands on.</p>".repeat(12);
    let shared = Shared::new(
        Level::Look,
        &format!(
            r#"<title>Care</title><nav><a href=/offers>Weekly offers</a></nav>
            <article><h2>Descaling</h2><p>Use <strong>vinegar</strong>, as <a href="http://wiki.test/acid">this page</a> says.</p>
              {prose}<p hidden>Unseen 1</p><p style="opacity: 0">Unseen 2</p><p style="font-size: 0">Unseen 3</p>
              <table id=doses><tr><th>Size<th>Dose<tr><td>Small<td>50 ml</table></article><footer>Imprint</footer>"#
        ),
    );
    let read = |arguments| shared.ok("read", arguments).lacks("Unseen");
    let article = ["## Descaling", "**vinegar**", "[this page](http://wiki.test/acid)"];
    read(json!({})).has_all(&article).lacks("Weekly offers");
    read(json!({ "mode": "page" })).has_all(&article).has_all(&["Weekly offers", "Imprint"]);
    read(json!({ "mode": "tables" })).has_line("| Small", "| 50 ml").lacks("vinegar");
    read(json!({ "mode": "links" })).has_all(&["[Weekly offers](", "[this page]("]).lacks("vinegar");
    read(json!({ "target": "#doses" })).has("50 ml").lacks("vinegar");

    shared.show(&(1..=1500).map(|n| format!("<p>Paragraph {n} is about nothing at all.</p>")).collect::<String>());
    let (mut offset, mut numbers) = (Some(0), Vec::new());
    while let Some(at) = offset {
        let part = read(json!({ "mode": "page", "offset": at })).text;
        numbers.extend(part.split("Paragraph ").filter_map(|rest| rest.split(' ').next()?.parse::<u32>().ok()));
        offset = part.split_once("offset=").and_then(|(_, rest)| rest.split('.').next()?.parse::<u32>().ok());
    }
    assert!(numbers.iter().copied().eq(1..=1500), "{numbers:?}");
}

#[test]
fn scroll_moves_the_page_or_a_region_and_tells_what_appeared() {
    let shared = Shared::new(
        Level::Look,
        r#"<div id=feed role=log aria-label=Feed style="height: 100px; width: 300px; overflow: auto; scrollbar-width: none">
          <p id=post style="height: 500px; width: 900px; margin: 0">First post</p></div>
        <h2 id=middle style="margin: 4000px 0">Middle</h2><p id=more></p>
        <script>
          new IntersectionObserver(([entry]) => entry.isIntersecting && (more.textContent = 'Loaded on sight')).observe(more);
        </script>"#,
    );
    let scroll = |arguments| shared.ok("scroll", arguments);
    scroll(json!({ "direction": "up" })).has("Nothing moved").has("(top)");
    scroll(json!({ "amount": 300 })).has("Scrolled the page to y 300 of");
    shared.tab.holds("scrollY", 300);
    scroll(json!({ "to": "bottom" })).has("Loaded on sight");
    scroll(json!({ "to": "element", "target": "#middle" }));
    shared.tab.holds("(y => y >= 0 && y < innerHeight)(middle.getBoundingClientRect().y)", true);

    scroll(json!({ "target": "#post", "to": "bottom" })).has("log \"Feed\"").has("y 400 of 400 (bottom)");
    scroll(json!({ "target": "#feed", "direction": "right", "amount": 50 })).has("x 50 of 600");
    shared.tab.holds("[feed.scrollLeft, feed.scrollTop]", [50, 400]);

    // An application whose document does not scroll, only its main pane.
    shared.show("<main style='position: fixed; inset: 0; overflow: auto'><p style='height: 5000px'>Mail</p></main>");
    scroll(json!({ "amount": 200 }));
    shared.tab.holds("document.querySelector('main').scrollTop", 200);
}

#[test]
fn what_is_rendered_can_be_found_and_read() {
    let shared = Shared::blank();
    shared.show(
        r#"<p aria-hidden=true>Total 1</p><div inert>Total 2</div><a href=/><span aria-hidden=true>Total 3</span> basket</a>
        <iframe aria-hidden=true srcdoc="Total 4"></iframe><p hidden>Total 5</p>
        <div role=dialog aria-hidden=true style="position: fixed; bottom: 0">Total 6</div><dialog id=modal>Sure?</dialog>"#,
    )
    .has_all(&["Total 1", "Total 6"])
    .lacks("Total 2");
    let totals = ["Total 1", "Total 2", "Total 3", "Total 4", "Total 6"];
    shared.find("Total").has("5 matches").has_all(&totals);
    shared.ok("read", json!({ "mode": "page" })).has_all(&totals).lacks("Total 5");
    shared.call("wait_for", json!({ "textGone": "Total 2", "time": 0.1 })).fails("timeout");
    shared.tab.eval("modal.showModal()");
    shared.find("Total 1").has("No match").has("behind the open modal dialog has 1 matching line");
}
