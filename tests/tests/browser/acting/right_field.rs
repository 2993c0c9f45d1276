//! A value goes into the field and the option that were meant, and the reply says what the page kept.

use tabhand_tests::{Level, Shared, Value, json};

use super::impatient;

fn form(fields: &[(&str, &str, &str)]) -> Value {
    let field =
        |(id, kind, value): &(_, _, _)| json!({ "target": format!("#{id}"), "name": id, "type": kind, "value": value });
    json!({ "fields": fields.iter().map(field).collect::<Vec<_>>() })
}

#[test]
fn an_option_is_matched_as_the_snapshot_shows_it_and_two_matches_are_an_error() {
    let shared = impatient();
    shared.show(
        "<select id=a><option value=0>1<option value=1>2<option value=2>3</select>
        <select id=b><option>None<option value=home>Other<option value=work>Other</select>
        <div id=c role=listbox onclick='window.chosen = true'><div role=option>Bo</div><div role=option>Bo</div></div>
        <div id=d role=radiogroup><label><input type=radio name=d>Yes</label><label><input type=radio name=d>Yes</label></div>",
    );
    let select =
        |target: &str, value: &str| shared.call("select_option", json!({ "target": target, "values": [value] }));
    select("#a", "2").ok();
    select("#b", "Other").fails("ambiguous").has_all(&["\"home\"", "\"work\""]);
    select("#c", "Bo").fails("ambiguous");
    shared.call("fill_form", form(&[("d", "radio", "Yes")])).fails("ambiguous");
    shared
        .tab
        .holds("[a.value, b.value, window.chosen, d.querySelector(':checked')]", json!(["1", "None", null, null]));
    select("#b", "work").ok();
    shared.tab.holds("b.value", "work");
}

#[test]
fn a_call_for_another_kind_of_control_changes_nothing() {
    let page = "<input id=memo value=keep><input id=tick type=checkbox><textarea id=area>keep</textarea>";
    let shared = Shared::new(Level::Act, page);
    for field in [
        ("memo", "checkbox", "true"),
        ("memo", "radio", "true"),
        ("memo", "slider", "5"),
        ("area", "combobox", "Peru"),
        ("tick", "textbox", "true"),
    ] {
        shared.call("fill_form", form(&[field])).fails("wrong-element");
    }
    shared.tab.holds("[memo.value, area.value, tick.checked]", json!(["keep", "keep", false]));
}

#[test]
fn a_form_tells_what_changed_after_it_was_filled() {
    let shared = Shared::blank();
    shared.show(
        r#"<input id=a value=old onblur="value = 'old'"><input id=b onblur="value = value.toUpperCase()">
        <select id=town><option>None<option>Lima</select><input id=tick type=checkbox>
        <input id=land oninput="town.value = 'None'; tick.checked = false">"#,
    );
    let fields = [
        ("a", "textbox", "new"),
        ("b", "textbox", "wren"),
        ("town", "combobox", "Lima"),
        ("tick", "checkbox", "true"),
        ("land", "textbox", "Peru"),
    ];
    let reply = shared.call("fill_form", form(&fields)).fails("value-rejected").has_all(&["2 of 5", "holds \"WREN\""]);
    reply
        .has_line("\"a\" failed", "\"old\"")
        .has_line("\"town\" failed", "\"None\"")
        .has_line("\"tick\" failed", "unchecked");
}

#[test]
fn text_never_goes_to_a_field_that_has_taken_the_focus() {
    let shared = impatient();
    let fields = "<input id=user><input id=pass type=password><iframe srcdoc='<input id=inner>'></iframe>";
    for theft in [
        "pass.addEventListener('select', () => user.focus(), { once: true }); pass.addEventListener('focus', () => setTimeout(() => user.focus()), { once: true })",
        "pass.addEventListener('input', () => user.focus(), { once: true })",
        "pass.addEventListener('keydown', () => user.focus(), { once: true })",
        "pass.addEventListener('input', () => frames[0].inner.focus(), { once: true })",
    ] {
        shared.show(&format!("{fields}<script>{theft}</script>"));
        shared.type_into("#pass", "hunter2").lacks("something else");
        shared.tab.holds("[user.value, frames[0].inner.value, pass.value]", ["", "", "hunter2"]);
    }

    shared.show(&format!("{fields}<script>pass.onkeydown = () => user.focus()</script>"));
    let slowly = json!({ "target": "#pass", "text": "hunter2", "slowly": true });
    shared.call("type", slowly).fails("wrong-element").has("does not keep the focus");
    shared.tab.holds("user.value", "");

    shared.show("<input id=a maxlength=4 oninput='value.length == 4 && b.focus()'><input id=b value=keep>");
    shared.type_into("#a", "123456").has("holds \"1234\"");
    shared.tab.holds("b.value", "keep");
}
