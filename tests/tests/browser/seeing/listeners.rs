//! Targets that only a listener reveals.

use tabhand_tests::{Shared, json};

#[test]
fn they_have_refs_in_svg_in_shadow_trees_and_past_any_number() {
    let shared = Shared::blank();
    let page = shared.show(&format!(
        "<svg width=100 height=40><g class=port-output><rect id=port width=10 height=10 /></g><rect x=50 width=9 height=9 /></svg>
         <div id=host></div><main>{}<span>Last</span></main>
         <script>
           const listen = (element) => element.addEventListener('mousedown', () => window.got = element.textContent || element.id);
           host.attachShadow({{ mode: 'open' }}).innerHTML = '<div>Inner</div><div>Plain</div>';
           [port, host.shadowRoot.firstChild, ...document.querySelectorAll('span')].forEach(listen);
         </script>",
        "<span>x</span> ".repeat(400)
    ));
    let page = page.has("text: Plain").lacks("### Events");
    for (line, got) in [("hint=port", "port"), ("\"Inner\" [clickable]", "Inner"), ("\"Last\" [clickable]", "Last")] {
        shared.click(&page.ref_of(line));
        shared.tab.holds("got", got);
    }
}

#[test]
fn they_have_refs_where_an_ancestor_listens_for_them() {
    let shared = Shared::blank();
    let rows: String = (0..40).map(|row| format!("<div class=row>Row {row}</div>")).collect();
    let page = shared.show(&format!(
        "<ul id=list><li>Apples<li>Pears</ul><div id=grid>{rows}</div>
         <p><span data-action=archive>Archive</span></p><p class=panel>Outside</p><p>Plain</p>
         <script>
           list.addEventListener('click', (event) => window.got = event.target.textContent);
           grid.addEventListener('click', (event) => window.got = event.target.closest('.row').textContent);
           document.addEventListener('click', (event) => {{
             if (!event.target.closest('.panel')) window.wasOutside = true;
             if (event.target.matches('[data-action]')) grid.insertAdjacentHTML('afterbegin', '<div class=row>New</div>');
           }});
         </script>"
    ));
    let page = page.has_line("Row 39", "[clickable]").has_line("Pears", "[clickable]");
    assert!(!page.line("Outside").contains("clickable") && !page.line("Plain").contains("clickable"), "{page}");
    shared.click(&page.ref_of("Pears"));
    shared.tab.holds("got", "Pears");
    shared.click(&page.ref_of("\"Archive\"")).has_line("New", "[clickable]");
    shared.ok("find", json!({ "text": "Row 7" })).has("[clickable]");
}

#[test]
fn a_password_field_that_nobody_sees_is_no_login_wall() {
    let shared = Shared::blank();
    shared
        .show("<p>Editor</p><span style='position: absolute; top: -2000px'><input type=password></span>")
        .lacks("asks for a password");
    shared.show("<p>Editor</p><input type=password>").has("asks for a password");
}
