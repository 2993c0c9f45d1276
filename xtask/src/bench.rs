//! Builds Tabhand, installs its peers, and starts the benchmark in `tests/bench`.

use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::locate::{self, on_path};
use crate::run::{cargo, command, run, workspace};
use crate::setup;

pub fn run_with(arguments: &[&str]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the benchmark reads /proc, so it runs only on Linux");
    ensure!(on_path("node").is_some(), "Install Node.js 20.19 or later, with npm.");
    setup::for_running()?;
    install_peers()?;
    let mut node = command("node");
    node.arg("tests/bench/run.mjs").args(arguments).env("CHROME_PATH", locate::chromium().context("no browser")?);
    if env::var_os("TABHAND_BIN").is_none() {
        run(cargo().args(["build", "--release", "--package", "tabhand"]))?;
        node.env("TABHAND_BIN", locate::build_folder().with_file_name("release").join("tabhand"));
    }
    run(&mut node)
}

/// Into a folder of their own, so that the tests never wait for them.
fn install_peers() -> Result<()> {
    let (pinned, folder) = (workspace().join("tests/bench/peers"), workspace().join("target/bench"));
    fs::create_dir_all(&folder)?;
    for file in [".npmrc", "package.json", "package-lock.json"] {
        fs::copy(pinned.join(file), folder.join(file))?;
    }
    setup::node_modules(&folder, "the peers and a tokenizer")
}
