//! What a snapshot of a small page holds, and what it leaves out.

use tabhand_tests::{Level, Shared, json};

#[test]
fn states_are_shown() {
    let shared = Shared::blank();
    let page = shared.show(
        r#"<h3>Options</h3>
        <input type=checkbox aria-label=Ticked checked> <input id=some type=checkbox aria-label=Some>
        <fieldset disabled><button>Off</button></fieldset> <button aria-pressed=true>Bold</button>
        <button aria-expanded=true>Menu</button> <div role=tablist><div role=tab aria-selected=true>First</div></div>
        <input aria-label=Mail required aria-invalid=true aria-errormessage=why><span id=why>Needs an @</span>
        <input id=here aria-label=Here> <select aria-label=Size><option>Small<option selected>Large</select>
        <script>some.indeterminate = true; here.focus()</script>"#,
    );
    page.has_all(&[
        "heading \"Options\" [level=3]",
        "checkbox \"Ticked\" [checked]",
        "checkbox \"Some\" [checked=mixed]",
        "button \"Off\" [disabled]",
        "button \"Bold\" [pressed]",
        "button \"Menu\" [expanded]",
        "tab \"First\" [selected]",
        "textbox \"Mail\" [required] [invalid=\"Needs an @\"]",
        "textbox \"Here\" [focused]",
    ])
    .has_line("combobox \"Size\"", ": Large");
}

#[test]
fn what_a_person_cannot_reach_is_left_out() {
    let shared = Shared::blank();
    let page = shared.show(
        r#"<p hidden>Gone 1</p><p style="visibility: hidden">Gone 2 <b style="visibility: visible">Shown 1</b></p>
        <div inert><button>Gone 3</button></div><p aria-hidden=true>Gone 4</p><template>Gone 5</template>
        <details><summary>More</summary>Gone until opened</details>
        <div style="display: contents"><button>Shown 2</button></div>
        <button id=opener onclick="sure.showModal()">Erase</button><dialog id=sure aria-label=Sure><button>Yes</button></dialog>"#,
    );
    let page = page.lacks("Gone").lacks("Yes").has_all(&["Shown 1", "button \"Shown 2\"", "\"More\" [collapsed]"]);
    shared.click(&page.ref_of("\"More\"")).has_in("Changes", "Gone until opened");
    shared.click("#opener").has("dialog \"Sure\" [modal]");
    shared.snapshot().has("button \"Yes\"").has("A modal dialog is open").lacks("Shown 2");
}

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

#[test]
fn what_is_rendered_but_cannot_be_seen_is_marked() {
    let shared = Shared::blank();
    let page = shared.show(
        r#"<p id=note style="opacity: 0">Payment failed</p><div style="opacity: 0"><p><b>Nested</b></p><button>Retry</button></div>
        <p>Paid <span style="font-size: 0">twice</span></p><p style="color: transparent">Clear</p>
        <p style="position: absolute; left: -9999px">Far</p><table><tr><td>Due<td style="opacity: 0">never</table>
        <label><input type=checkbox style="opacity: 0"> Agree</label><button id=show onclick="note.style.opacity = 1">Show</button>"#,
    );
    for unseen in ["Payment failed", "Nested", "Retry", "twice", "Clear", "Far", "never"] {
        assert!(page.line(unseen).contains("[invisible]"), "{unseen} in {page}");
    }
    page.has_all(&["- text: Paid\n", "Due | never [invisible]", "checkbox \"Agree\" [ref"]);
    shared.find("Nested").has("[invisible]");
    shared.click("#show").has_in("Changes", "paragraph: Payment failed");
}
