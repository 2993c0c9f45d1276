//! Roles and names, against two authorities: the browser's own tree, and the web-platform-tests.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tabhand_tests::{Level, Shared, json};

const COMPARED: &[&str] = &[
    "button",
    "checkbox",
    "combobox",
    "heading",
    "link",
    "listbox",
    "menuitem",
    "menuitemcheckbox",
    "radio",
    "searchbox",
    "slider",
    "spinbutton",
    "switch",
    "tab",
    "textbox",
    "treeitem",
];

const PAGES: [&str; 4] = [
    r#"<h1>Account</h1><form>
      <label for=a>First name</label><input id=a><label>Mail <input type=email></label>
      <input type=search placeholder="Search orders"><input title="Nickname"><input type=tel aria-label=Phone>
      <label for=b>Date</label><label for=b>of birth</label><input id=b>
      <label>Age <input type=number value=3></label><label>Volume <input type=range></label>
      <label>Bio <textarea>Hello</textarea></label><label>Land <select><option>Peru</select></label>
      <select multiple aria-label=Extras><option>Lid</select><input list=towns aria-label=Town><datalist id=towns></datalist>
      <fieldset><legend>Size</legend><label><input type=radio> Small</label><label><input type=radio> Large</label></fieldset>
      <label><input type=checkbox> Remind me in <input aria-label=Count value=5> days</label>
      <input type=submit><input type=reset><input type=button value=Check><input type=image alt=Send></form>"#,
    r#"<style>.new::before { content: "New: " } .out::after { content: "↗" / " (external)" }</style>
      <a href=#1 class=new>Kettles</a> <a href=#2 class=out>Wiki</a> <a>Not a link</a>
      <a href=#3><img alt="Home page"></a> <a href=#4 title="Only a title"><img alt=""></a>
      <a href=#5><div>Two</div><div>blocks</div></a> <a href=#6>in<b>line</b>d</a>
      <button><svg width=9 height=9><title>Close</title></svg></button>
      <button>Save <span hidden>never</span><span aria-hidden=true>★</span> draft</button>
      <button aria-label=Label title=Title>Content</button> <button>One<br>two</button>
      <h2>Part <a href=#7>one</a></h2><div role=heading aria-level=4>Custom</div>"#,
    r#"<span id=verb hidden>Delete</span><span id=noun>report.pdf</span>
      <button aria-labelledby="verb noun"></button><button id=self aria-label=Share aria-labelledby="self noun"></button>
      <button aria-labelledby=missing>Fallback</button><div role="unknown button" tabindex=0>Second role</div>
      <button role=presentation>Still a button</button><div role=switch aria-checked=true tabindex=0>Dark mode</div>
      <div role=tablist><button role=tab>Inbox <span>3</span></button></div>
      <ul role=menu><li role=menuitem>Open<li role=menuitemcheckbox aria-checked=false>Wrap</ul>
      <ul role=tree><li role=treeitem aria-label=Source><ul role=group><li role=treeitem>main.rs</ul></ul>
      <div role=slider aria-label=Heat aria-valuenow=4 tabindex=0>·</div><div role=textbox contenteditable aria-label=Notes></div>
      <div role=button tabindex=0 aria-owns=owned>Owner</div><div id=owned>of this</div>"#,
    r#"<div><template shadowrootmode=open><button>Hello <slot></slot></button>
        <label for=x>Shadowed</label><input id=x></template>world</div>
      <button style="display: contents">Boxless</button><div inert><a href=#1>Inert</a></div>
      <details><summary>Closed</summary><button>Within closed</button></details>
      <details open><summary>Open</summary><button>Within open</button></details>
      <button style="visibility: hidden">Invisible</button><div aria-hidden=true><a href=#2 tabindex=-1>Unspoken</a></div>
      <table><tr><th><button>Sort</button><tr><td><a href=#3>In a cell</a></table>"#,
];

fn collapse(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// The role and name in a line of a snapshot.
fn parse(line: &str) -> Option<(String, String)> {
    let line = line.trim_start().strip_prefix("- ")?;
    let (role, rest) = line.split_at(line.find([' ', ':']).unwrap_or(line.len()));
    let name = serde_json::Deserializer::from_str(rest).into_iter::<String>().next().and_then(Result::ok);
    Some((role.into(), collapse(&name.unwrap_or_default())))
}

#[test]
fn controls_have_the_roles_and_names_that_the_browser_gives_them() {
    let shared = Shared::new(Level::Look, "");
    let mut differences = Vec::new();
    for html in PAGES {
        let mut ours: Vec<_> = shared.show(html).section("Snapshot").lines().filter_map(parse).collect();
        ours.retain(|(role, _)| COMPARED.contains(&role.as_str()));
        assert!(ours.len() >= 8, "only {ours:?}");

        let tree = shared.tab.send("Accessibility.getFullAXTree", json!({}));
        for node in tree["nodes"].as_array().unwrap().iter().filter(|node| node["ignored"] == false) {
            let text = |property: &str| collapse(node[property]["value"].as_str().unwrap_or_default());
            // The browser's word for a `summary`, which has no role in ARIA.
            let theirs = (text("role").replace("DisclosureTriangle", "button"), text("name"));
            match ours.iter().position(|control| *control == theirs) {
                Some(index) => drop(ours.remove(index)),
                None if COMPARED.contains(&theirs.0.as_str()) => {
                    differences.push(format!("only the browser has {theirs:?}"))
                }
                None => {}
            }
        }
        differences.extend(ours.iter().map(|control| format!("only the snapshot has {control:?}")));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn html_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { html_files(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "html")).collect()
}

#[test]
#[ignore = "needs TABHAND_ACCNAME_DIR, a copy of `accname/name` of web-platform-tests"]
fn the_accname_cases_get_their_expected_names() {
    let folder = PathBuf::from(env::var_os("TABHAND_ACCNAME_DIR").expect("TABHAND_ACCNAME_DIR is not set"));
    let shared = Shared::new(Level::Look, "");
    shared.site.folder("/cases/", &folder);
    let (mut total, mut misses) = (0, Vec::new());
    for file in html_files(&folder) {
        let file = file.strip_prefix(&folder).unwrap().display().to_string();
        shared.tab.go(&shared.site.url(&format!("/cases/{file}")));
        let cases = shared.tab.eval(
            "[...document.querySelectorAll('[data-expectedlabel]')].map((element, index) => {
               element.dataset.case = index;
               return [element.dataset.testname ?? '', element.dataset.expectedlabel];
             })",
        );
        let cases: Vec<(String, String)> = serde_json::from_value(cases).unwrap();
        total += cases.len();
        for (index, (title, expected)) in cases.iter().enumerate() {
            let reply = shared.call("snapshot", json!({ "target": format!("[data-case='{index}']") }));
            let name = reply.text.lines().find_map(parse).map(|(_, name)| name);
            if name != Some(collapse(expected)) {
                misses.push(format!("{file}, {title}: {name:?}, not {expected:?}"));
            }
        }
    }
    let report = format!("{} of {total} names are right.\n{}", total - misses.len(), misses.join("\n"));
    println!("{report}");
    assert!(total >= 378 && misses.len() <= 2, "{report}");
}
