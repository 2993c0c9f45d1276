//! Records what the real probe gathers of each page in `extension-wasm/snapshot/fixtures`, for that crate's tests.
//!
//! `UPDATE_FIXTURES=1 cargo test --workspace --test browser fixtures` writes `NAME.json` beside each `NAME.html`.
//!
//! A page is gathered once it has loaded, and again after each `<script type="text/step">` has been run. JSON in
//! `<meta name="scope" content>` changes what is gathered. Keep a page within one screen, so that fonts do not matter.

use std::fs;
use std::path::PathBuf;

use tabhand_snapshot::Flags;
use tabhand_tests::{Shared, Value, json};

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../extension-wasm/snapshot/fixtures")
}

pub fn html(name: &str) -> String {
    fs::read_to_string(folder().join(format!("{name}.html"))).unwrap()
}

/// The facts of the shared tab, as the probe sends them to the worker.
fn gather(shared: &Shared, extent: &str) -> Value {
    let mut scope = json!({
        "extent": extent, "agent": "fixtures", "limit": 7000, "longest": 8000, "root": null, "around": null, "from": null,
        "scrolled": false, "boxes": false, "reading": false, "inert": false, "mark": null,
    });
    let own = shared.tab.eval("JSON.parse(document.querySelector('meta[name=scope]')?.content ?? '{}')");
    own.as_object().unwrap().iter().for_each(|(key, value)| scope[key] = value.clone());
    let facts = shared.browser.in_worker(&format!(
        "chrome.scripting.executeScript({{
           target: {{ tabId: {} }}, args: ['{scope}'], func: (scope) => tabhandProbe.call('gather', JSON.parse(scope)),
         }}).then(([{{ result }}]) => result.replaceAll(':{}', ''))",
        shared.browser.tab_id("shop.test"),
        shared.site.port(),
    ));
    serde_json::from_str(facts.as_str().unwrap()).unwrap()
}

/// JSON with a line for each node, indented by its depth, and with names for its flags.
fn readable(facts: &Value) -> String {
    let (mut depths, mut lines) = (Vec::new(), Vec::new());
    for mut node in facts["nodes"].as_array().unwrap().iter().cloned() {
        let depth = node[0].as_u64().map_or(1, |parent| depths[parent as usize] + 1);
        let flags = Flags::from_bits(node[2].as_u64().unwrap() as u32).expect("the probe has a flag of its own");
        node[2] = flags.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(" ").into();
        lines.push(format!("{}{node}", " ".repeat(depth)));
        depths.push(depth);
    }
    format!("{{\"url\":{},\"nodes\":[\n{}\n]}}", facts["url"], lines.join(",\n"))
}

#[test]
fn the_fixtures_are_what_the_probe_gathers() {
    let shared = Shared::blank();
    let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "html")).collect();
    assert!(!pages.is_empty());
    for page in pages {
        let name = page.file_stem().unwrap().to_str().unwrap();
        shared.tab.go(&shared.site.page(&format!("/{name}"), &html(name)));
        // This loads the probe, and tells it of the page's listeners.
        shared.snapshot();
        let mut gatherings = vec![readable(&gather(&shared, "page"))];
        let steps =
            shared.tab.eval("[...document.querySelectorAll('script[type=\"text/step\"]')].map((step) => step.text)");
        for step in steps.as_array().unwrap() {
            shared.tab.eval(&format!("{{ {} }}; null", step.as_str().unwrap()));
            gatherings.push(readable(&gather(&shared, "changes")));
        }

        let (path, now) = (page.with_extension("json"), format!("[{}]\n", gatherings.join(",")));
        if std::env::var_os("UPDATE_FIXTURES").is_some() {
            fs::write(&path, &now).unwrap();
        }
        let recorded = fs::read_to_string(&path).unwrap_or_default();
        let difference = recorded.lines().zip(now.lines()).find(|(recorded, now)| recorded != now);
        assert!(recorded == now, "{name}.json is outdated, first at {difference:#?}. UPDATE_FIXTURES=1 rewrites it.");
    }
}
