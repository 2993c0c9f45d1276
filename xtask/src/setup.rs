//! Installs what is missing, and says so. With nothing missing it does nothing.

use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::locate::{self, on_path};
use crate::run::{cargo, command, output, run, succeeds_within};
use crate::toolchain::{TARGET, cached_prefix, wasm_rustc};

/// Offline, rustup hangs instead of failing.
const RUSTUP_LIMIT: Duration = Duration::from_secs(20);

/// A release for which conda-forge has both the compiler and the WebAssembly target.
const CONDA_RUST: &str = "1.96.0";

pub fn for_running() -> Result<()> {
    wasm_target()?;
    if locate::chromium().is_none() {
        apt(&["chromium"]).context("Install Chromium, or set CHROME_PATH to a Chromium, Chrome for Testing or Edge")?;
    }
    Ok(())
}

pub fn for_testing() -> Result<()> {
    for_running()?;
    if cfg!(target_os = "linux") && on_path("Xvfb").is_none() {
        apt(&["xvfb"]).context("Install Xvfb, which the tests of background tabs need")?;
    }
    if on_path("node").is_none() || on_path("npm").is_none() {
        apt(&["nodejs", "npm"]).context("Install Node.js 20 or later, with npm")?;
    }
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if output(cargo().args([subcommand, "--version"])).is_none() {
            eprintln!("Installing {component}.");
            let added = succeeds_within(command("rustup").args(["component", "add", component]), RUSTUP_LIMIT);
            ensure!(added, "Install {component} for your Rust toolchain: `rustup component add {component}`");
        }
    }
    Ok(())
}

fn wasm_target() -> Result<()> {
    if wasm_rustc().is_some() {
        return Ok(());
    }
    eprintln!("Installing Rust's {TARGET} target.");
    if succeeds_within(command("rustup").args(["target", "add", TARGET]), RUSTUP_LIMIT) && wasm_rustc().is_some() {
        return Ok(());
    }
    let Some(conda) = ["micromamba", "mamba", "conda"].into_iter().find_map(on_path) else {
        bail!("Run `rustup target add {TARGET}`, or install micromamba so that conda-forge can supply the target");
    };
    let prefix = cached_prefix().context("cannot tell where your cache folder is; set XDG_CACHE_HOME")?;
    eprintln!("Installing Rust {CONDA_RUST} with that target from conda-forge into {}.", prefix.display());
    // What an interrupted run left would make `create` refuse the folder.
    let _ = fs::remove_dir_all(&prefix);
    run(command(conda)
        .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(&prefix)
        .args([format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")]))?;
    ensure!(wasm_rustc().is_some(), "the toolchain in {} cannot build for {TARGET}", prefix.display());
    Ok(())
}

fn apt(packages: &[&str]) -> Result<()> {
    ensure!(on_path("apt-get").is_some(), "this system has no apt-get to do it with");
    eprintln!("Installing {} with apt-get.", packages.join(" and "));
    // One source that cannot be reached fails the update, though the others may have the package.
    if let Err(error) = run(apt_get().arg("update")) {
        eprintln!("{error:#}");
    }
    run(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages))
}

fn apt_get() -> Command {
    let is_root = output(command("id").arg("-u")).is_some_and(|user| user == "0");
    let mut apt_get = command(if is_root { "env" } else { "sudo" });
    apt_get.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
    apt_get
}
