//! What a snapshot of a small page holds, and what it leaves out.

use tabhand_tests::{Level, Shared, json};

#[test]
fn controls_without_a_role_get_refs_that_work() {
    let shared = Shared::blank();
    let page = shared.show(
        r#"<div id=pointer style="cursor: pointer">Open card</div> <div id=listener>Expand row</div>
        <button id=icon><svg class="icon icon-trash" width=16 height=16></svg></button>
        <input id=styled type=checkbox style="opacity: 0; position: absolute; width: 0; height: 0"><label for=styled>Agree</label>
        <div contenteditable aria-label=Notes>Draft</div>
        <div style="height: 50px; overflow: auto"><p style="height: 250px; margin: 0">Terms</p></div>
        <script>
          var clicked = [];
          for (const element of [pointer, listener, icon, styled]) element.addEventListener('click', () => clicked.push(element.id));
        </script>"#,
    );
    for part in ["Open card", "Expand row", "[hint=trash]", "checkbox \"Agree\""] {
        shared.click(&page.ref_of(part));
    }
    shared.tab.holds("clicked", ["pointer", "listener", "icon", "styled"]);
    page.has_line("textbox \"Notes\"", ": Draft").has("[scroll=0/200]");
}

#[test]
fn few_words_are_spent_and_options_narrow_them_further() {
    let shared = Shared::new(
        Level::Look,
        r#"<div><div><main><h1><span>Kettles</span></h1>
        <div><p>Boils <b>fast</b>, and <i>whistles</i>.</p></div>
        <nav aria-label=More><a href="http://shop.test:$PORT/care">Care</a></nav>
        <table><tr><th>Model<th>Price<tr><td>Copper<td>£48</table>
        <button style="position: fixed; left: 10px; top: 300px; width: 80px; height: 30px">Buy</button></main></div></div>"#,
    );
    let page = shared.snapshot().has("Boils fast, and whistles.").has("Copper | £48").lacks("generic");
    let page = page.has_line("link \"Care\"", "]: /care");
    assert_eq!(page.section("Snapshot").matches("Kettles").count(), 1, "{page}");

    let snapshot = |arguments| shared.ok("snapshot", arguments);
    snapshot(json!({ "target": page.ref_of("navigation") })).has("link \"Care\"").lacks("Buy");
    snapshot(json!({ "depth": 1 })).has("navigation \"More\"").lacks("Care");
    snapshot(json!({ "interactive": true })).has_all(&["Kettles", "Care", "Buy"]).lacks("Boils");
    snapshot(json!({ "boxes": true })).has_line("button \"Buy\"", "[box=10,300,80,30]");
    snapshot(json!({ "filename": "out/page.md" })).has("Saved").lacks("Boils");
    assert!(shared.read("out/page.md").contains(page.line("button \"Buy\"")));
    assert_eq!(shared.snapshot().section("Snapshot"), page.section("Snapshot"), "the refs have changed");
}
