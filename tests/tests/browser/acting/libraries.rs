//! Real widgets from npm. Each check reads the library's own state, which is what an application would use.

use tabhand_tests::bundle::show;
use tabhand_tests::{Shared, json};

#[test]
fn a_react_controlled_form() {
    let (shared, page) = show(
        "<div id=root></div>",
        r#"import { useState } from "react";
        import { createRoot } from "react-dom/client";
        function Form() {
          const [form, setForm] = useState({ name: "old", bio: "", day: "", heat: "0", size: "S", news: false });
          window.state = () => form;
          const bind = (key, by = "value") =>
            ({ "aria-label": key, [by]: form[key], onChange: e => setForm({ ...form, [key]: e.target[by] }) });
          return <form>
            <input {...bind("name")} /><textarea {...bind("bio")} />
            <input type="date" {...bind("day")} /><input type="range" {...bind("heat")} />
            <select {...bind("size")}><option>S</option><option>L</option></select>
            <input type="checkbox" {...bind("news", "checked")} />
          </form>;
        }
        createRoot(root).render(<Form />);"#,
    );
    let fields = [
        ("name", "textbox", "Ada 愛"),
        ("bio", "textbox", "one\ntwo"),
        ("day", "textbox", "2031-04-09"),
        ("heat", "slider", "80"),
        ("size", "combobox", "L"),
        ("news", "checkbox", "true"),
    ];
    let fields = fields.map(|(name, kind, value)| {
        json!({ "target": page.ref_of(&format!("\"{name}\"")), "name": name, "type": kind, "value": value })
    });
    shared.ok("fill_form", json!({ "fields": fields })).lacks("instead");
    let state =
        json!({ "name": "Ada 愛", "bio": "one\ntwo", "day": "2031-04-09", "heat": "80", "size": "L", "news": true });
    shared.tab.holds("state()", state);
    shared.type_into(&page.ref_of("\"name\""), "");
    shared.tab.holds("state().name", "");
}

#[test]
fn react_select() {
    let (shared, page) = show(
        "<div id=root></div>",
        r#"import { createRoot } from "react-dom/client";
        import Select from "react-select";
        const options = ["Pineapple", "Apple", "Pear"].map(label => ({ label, value: label.toLowerCase() }));
        const selects = [];
        const keep = select => {
          selects.push(select);
          window.state = () => selects.map(select => select.getValue().map(option => option.value));
        };
        createRoot(root).render(<>
          <Select aria-label="One" ref={keep} options={options} menuPortalTarget={document.body} />
          <Select aria-label="Many" ref={keep} options={options} isMulti />
        </>);"#,
    );
    let choose = |name: &str, values: &[&str]| {
        shared
            .call("select_option", json!({ "target": page.ref_of(&format!("combobox \"{name}\"")), "values": values }))
    };
    choose("One", &["Apple"]).ok().has("Selected \"Apple\"");
    choose("Many", &["Pear", "Pineapple"]).ok();
    choose("One", &["Mango"]).fails("no-such-option").has("\"Pear\"");
    shared.tab.holds("state()", json!([["apple"], ["pear", "pineapple"]]));
}

#[test]
fn flatpickr() {
    let (shared, page) = show(
        "<link rel=stylesheet href=/npm/flatpickr/dist/flatpickr.css>
         <input id=arrive aria-label=Arrive> <input id=leave aria-label=Leave>",
        r#"import flatpickr from "flatpickr";
        const pickers = [flatpickr(arrive, { defaultDate: "2031-04-01" }), flatpickr(leave, { allowInput: true })];
        window.state = () => pickers.map(picker => picker.formatDate(picker.selectedDates[0], "Y-m-d"));"#,
    );
    let calendar = shared.click(&page.ref_of("\"Arrive\""));
    shared.click(&calendar.ref_of("\"April 17, 2031\"")).has_in("Changes", "2031-04-17");
    shared.ok("type", json!({ "target": page.ref_of("\"Leave\""), "text": "2031-05-02", "submit": true }));
    shared.tab.holds("state()", ["2031-04-17", "2031-05-02"]);
}

#[test]
fn sortablejs_with_native_and_pointer_dragging() {
    let (shared, _) = show(
        "<style>li { height: 40px; border: 1px solid }</style>
         <ul id=native><li data-id=a>A<li data-id=b>B<li data-id=c>C</ul>
         <ul id=pointer><li data-id=x>X<li data-id=y>Y<li data-id=z>Z</ul>",
        r#"import Sortable from "sortablejs";
        const lists = [new Sortable(native), new Sortable(pointer, { forceFallback: true })];
        window.state = () => lists.map(list => list.toArray().join(""));"#,
    );
    shared.ok("drag", json!({ "startTarget": "[data-id=a]", "endTarget": "[data-id=c]" }));
    shared.ok("drag", json!({ "startTarget": "[data-id=z]", "endTarget": "[data-id=x]" }));
    shared.tab.holds("state()", ["bca", "zxy"]);
}

#[test]
fn a_virtualised_grid() {
    let (shared, page) = show(
        "<div id=grid style='height: 500px'></div>",
        r#"import { AllCommunityModule, ModuleRegistry, createGrid } from "ag-grid-community";
        ModuleRegistry.registerModules([AllCommunityModule]);
        const api = createGrid(grid, {
          columnDefs: [{ field: "part" }, { field: "note", editable: true }],
          rowData: Array.from({ length: 2000 }, (_, n) => ({ part: `Part ${n + 1}`, note: `Note ${n + 1}` })),
          rowSelection: { mode: "multiRow", enableClickSelection: true },
          onFirstDataRendered: () => window.state = () => api.getSelectedRows(),
        });"#,
    );
    let first = page.lacks("Part 2000").ref_of("]: Part 1");
    let end = shared.ok("scroll", json!({ "target": first, "to": "bottom" })).has("(bottom)").has("Part 2000");
    shared.call("click", json!({ "target": first })).fails("stale-ref");

    shared.ok("click", json!({ "target": end.ref_of("]: Note 2000"), "doubleClick": true }));
    shared.ok("type", json!({ "target": ".ag-cell-inline-editing input", "text": "Checked", "submit": true }));
    shared.tab.holds("state()", json!([{ "part": "Part 2000", "note": "Checked" }]));
}

/// The shapes in which a notebook application draws its toolbar, its cells and its menus.
#[test]
fn a_notebook_reads_cleanly_and_its_context_menu_opens() {
    let shared = Shared::blank();
    let page = shared.show(
        "<div aria-label='Run cell'><button aria-label='Run cell'>▶</button></div>
        <div role=textbox contenteditable style='white-space: pre'><div>for row in rows:</div><div>    print(row)</div></div>
        <div tabindex=0><pre>first\nsecond</pre></div>
        <p id=file oncontextmenu='menu.hidden = false; return false'>Untitled</p>
        <ul id=menu role=menu hidden style='position: fixed; inset: 0'>
            <li role=menuitem>Rename<li role=presentation tabindex=0 style='display: block; height: 9px'></ul>",
    );
    assert_eq!(page.text.matches("Run cell").count(), 1, "{page}");
    page.has("first\\nsecond");
    shared.ok("read", json!({ "mode": "page" })).has("> for row in rows:\n>     print(row)");
    shared.ok("click", json!({ "target": "#file", "button": "right" })).has("menuitem \"Rename\"").lacks("clickable");
}
