//! Pages that are made of real libraries from npm.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Reply, Route, Shared};

/// Bundles `script` with what it imports, and shows it below `html`. `/npm/` serves the packages' style sheets.
pub fn show(html: &str, script: &str) -> (Shared, Reply) {
    let shared = Shared::blank();
    let page = show_in(&shared, html, script);
    (shared, page)
}

pub fn show_in(shared: &Shared, html: &str, script: &str) -> Reply {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut esbuild = Command::new(workspace.join("node_modules/.bin/esbuild"))
        .args(["--bundle", "--minify", "--loader=jsx", "--jsx=automatic", "--loader:.css=empty"])
        .current_dir(workspace)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("cannot run esbuild: run `npm ci`");
    esbuild.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let bundle = esbuild.wait_with_output().unwrap();
    assert!(bundle.status.success(), "esbuild failed");

    shared.site.folder("/npm/", workspace.join("node_modules"));
    shared.site.route("/bundle.js", Route::bytes("text/javascript; charset=utf-8", bundle.stdout));
    shared.tab.go(&shared.site.page("/app", &format!("{html}<script src=/bundle.js></script>")));
    shared.tab.until("window.state");
    shared.snapshot()
}
