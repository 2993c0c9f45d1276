use tabhand_tests::{Level, Shared, json};

use super::impatient;

#[test]
fn native_selects_take_labels_or_values() {
    let shared = Shared::new(
        Level::Act,
        r#"<select id=land onchange="note.textContent = `Ships to ${value}`">
          <option value=cl>Chile<optgroup label=North><option value=pe>Peru</optgroup><option disabled>Atlantis</select>
        <select id=extras multiple><option selected>Lid<option>Filter<option>Whistle</select><p id=note></p>"#,
    );
    let choose =
        |target: &str, values: &[&str]| shared.call("select_option", json!({ "target": target, "values": values }));
    choose("#land", &["Peru"]).ok().has("Selected \"Peru\"").has_in("Changes", "Ships to pe");
    choose("#land", &["cl"]).ok().has("Selected \"Chile\"");
    choose("#land", &["Narnia"]).fails("no-such-option").has_all(&["\"Chile\"", "\"Peru\""]);
    assert!(choose("#land", &["Atlantis"]).is_error);
    shared.tab.holds("land.value", "cl");

    choose("#extras", &["Filter", "Whistle"]).ok();
    shared.tab.holds("[...extras.selectedOptions].map(option => option.text)", ["Filter", "Whistle"]);
}

#[test]
fn a_combobox_whose_list_appears_late_and_elsewhere_is_followed() {
    let shared = impatient();
    shared.show(
        r#"<div id=box role=combobox aria-label=Fruit aria-expanded=false tabindex=0>Choose</div><main>Between</main>
        <script>
          const shut = () => { window.list?.remove(); box.ariaExpanded = false };
          onkeydown = event => event.key === 'Escape' && shut();
          box.onclick = () => window.list ? shut() : setTimeout(() => {
            document.body.insertAdjacentHTML('beforeend',
              '<ul id=list role=listbox><li role=option>Pineapple<li role=option>Apple<li role=option>Pear</ul>');
            box.ariaExpanded = true;
            box.setAttribute('aria-controls', 'list');
            list.onclick = event => { box.textContent = window.chosen = event.target.textContent; shut() };
          }, 250);
        </script>"#,
    );
    let choose = |value: &str| shared.call("select_option", json!({ "target": "#box", "values": [value] }));
    choose("Apple").ok().has("Selected \"Apple\"");
    shared.tab.holds("chosen", "Apple");
    choose("Mango").fails("no-such-option").has_all(&["\"Pineapple\"", "\"Pear\""]);
    choose("Pear").ok();
    shared.tab.holds("chosen", "Pear");
}

#[test]
fn a_choice_that_loads_another_page_is_not_called_ignored() {
    let shared = impatient();
    shared.site.page("/sorted", "<h1>Sorted</h1>");
    shared.show(
        "<div id=box role=combobox aria-expanded=true aria-controls=list>Sort</div>
        <ul id=list role=listbox><li role=option onclick='location = `/sorted`'>Newest</ul>",
    );
    shared.ok("select_option", json!({ "target": "#box", "values": ["Newest"] })).has("went away").has("Sorted");
}
