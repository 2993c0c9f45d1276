//! What a reply tells of changes, and which refs survive them.

use tabhand_tests::{Level, Shared, json};

#[test]
fn a_reply_holds_only_what_changed_since_the_last_look() {
    let shared = Shared::new(
        Level::Act,
        r#"<h1>Unchanging</h1><a id=basket href=/basket>Basket (0)</a><p id=news></p>
        <section aria-label=Saved><ul id=list><li id=old><button>Old kettle</button><li>Teapot</ul></section>
        <button id=add onclick="basket.textContent = 'Basket (1)'; old.remove();
          list.insertAdjacentHTML('beforeend', '<li><button>New kettle</button>')">Add</button>
        <button id=idle>Idle</button>"#,
    );
    shared.site.page("/basket", "<h1>Your basket</h1>");
    let page = shared.snapshot();
    let reply = shared.click("#add").lacks("Unchanging").lacks("Teapot").lacks("### Snapshot");
    let sign = |part: &str| reply.section("Changes").lines().find(|line| line.contains(part)).map(|line| &line[..1]);
    let signs = ["Basket (1)", "Old kettle", "New kettle", "region \"Saved\""].map(sign);
    assert_eq!(signs, ["~", "-", "+", " "].map(Some), "{reply}");
    assert_eq!(reply.ref_of("Basket (1)"), page.ref_of("Basket (0)"));
    shared.click("#idle").lacks("### Changes");

    shared.tab.eval("news.textContent = 'Sale ends soon'");
    shared.click("#idle").has_in("Changes", "Sale ends soon").lacks("kettle");
    shared.click(&page.ref_of("Basket")).has_in("Snapshot", "Your basket").lacks("### Changes");
    shared.call("click", json!({ "target": page.ref_of("button \"Add\"") })).fails("stale-ref");
}

#[test]
fn a_ref_whose_element_is_gone_or_means_something_else_is_stale() {
    let shared = Shared::blank();
    let page = shared.show(
        r#"<p id=slot><button>Save</button></p><button id=toggle>Preview</button><button id=kept>Kept</button><nav>Links</nav>
        <script>var clicked = []; onclick = event => clicked.push(event.target.textContent)</script>"#,
    );
    shared.ok("snapshot", json!({ "target": "nav" }));
    shared.tab.eval("slot.innerHTML = '<button>Save</button>'; toggle.textContent = 'Delete all'; slot.before(kept)");
    let click = |name: &str| shared.call("click", json!({ "target": page.ref_of(name) }));

    let gone = click("\"Save\"").fails("stale-ref");
    let repurposed = click("\"Preview\"").fails("stale-ref").has_in("Error", "button \"Delete all\"");
    shared.tab.holds("clicked", json!([]));
    click("\"Kept\"").ok();
    shared.click(&gone.ref_after("In its place", "button \"Save\""));
    shared.click(&repurposed.ref_after("It is now", "button \"Delete all\""));
    shared.tab.holds("clicked", ["Kept", "Save", "Delete all"]);
}

#[test]
fn a_recycled_row_is_stale_but_a_ticking_one_is_not() {
    let shared = Shared::blank();
    for (list, row, cell) in [("table", "tr", "td"), ("ul", "li", "span"), ("section", "div", "span")] {
        let row = format!(
            "<{row} class=row><{cell}></{cell}> <{cell}></{cell}> <{cell}><button>Delete</button></{cell}></{row}>"
        );
        let page = shared.show(&format!(
            "<{list}>{}</{list}>
            <script>
              var deleted = [];
              function fill(names, time) {{
                document.querySelectorAll('.row').forEach((row, n) => {{
                  [row.children[0].textContent, row.children[1].textContent] = [names[n], time];
                  row.querySelector('button').onclick = () => deleted.push(names[n]);
                }});
              }}
              fill(['Alice', 'Bob', 'Carol'], '59 seconds ago, 12:00:59');
            </script>",
            row.repeat(3)
        ));
        let delete = |name| shared.call("click", json!({ "target": page.ref_after(name, "button \"Delete\"") }));
        shared.tab.eval("fill(['Alice', 'Bob', 'Carol'], '1 minute ago, 12:01:00')");
        delete("Alice").ok();
        shared.tab.eval("fill(['Dan', 'Erin', 'Frank'], '1 minute ago, 12:01:00')");
        delete("Bob").fails("stale-ref").has("Erin");
        // Having been told of the change does not make the old ref mean the new record.
        delete("Carol").fails("stale-ref");
        shared.tab.holds("deleted", ["Alice"]);
    }
}
