//! A click never lands on another control inside its target.

use tabhand_tests::json;

use super::impatient;

/// `got` lists the ids of the elements that clicks have landed in.
const RECORD: &str = "<script>var got = []; document.addEventListener('click', e => got.push(e.target.closest('[id]').id), true)</script>";

#[test]
fn a_click_goes_to_its_targets_own_part() {
    let shared = impatient();
    let inner = "id=inner style='display: block; height: 90px'";
    for markup in [
        format!("<li id=outer role=menuitem><div>Households</div><ul role=menu><li role=menuitem {inner}>Archive</ul></li>"),
        format!("<div id=outer role=treeitem>Folder<div role=group><div role=treeitem {inner}>File</div></div></div>"),
        format!("<div id=outer role=tab>Notes<span role=switch {inner}>Pin</span></div>"),
        format!("<div id=outer onclick=0>Order<div onclick=0 {inner}>Cancel the order</div></div>"),
        format!("<div id=outer role=option>Peru<div {inner}>Remove from the list</div></div><script>inner.addEventListener('click', () => 0)</script>"),
        format!("<div id=outer role=row>Ada<label {inner}><input type=checkbox>Blocked</label></div>"),
        // It comes up only under the mouse.
        "<style>#inner { display: none; position: absolute; inset: 0 20% } #outer:hover #inner { display: block; width: 60% }</style>
        <div id=outer role=option style='position: relative; height: 60px'>Message<button id=inner>Delete</button></div>".into(),
    ] {
        shared.show(&format!("{RECORD}{markup}"));
        shared.tab.eval("got = []");
        shared.click("#outer");
        shared.tab.holds("got", ["outer"]);
    }
}

#[test]
fn a_target_that_others_fill_is_an_error_unless_one_stands_for_it() {
    let shared = impatient();
    let whole = "style='display: block; width: 100%; height: 30px; margin: 0'";
    shared.show(&format!(
        "{RECORD}<div id=pair><button id=save {whole}>Save</button><button id=drop {whole}>Discard</button></div>
        <div id=item role=menuitem><a id=link href=# {whole}>Settings</a><ul role=menu style='margin: 0; padding: 0'><li role=menuitem {whole}>Delete all</ul></div>"
    ));
    shared.call("click", json!({ "target": "#pair" })).fails("covered").has("other controls fill it");
    shared.click("#item");
    shared.tab.holds("got", ["link"]);
}
