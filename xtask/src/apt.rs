//! Installs Debian packages. That changes the whole system, so a person is asked first.

use std::env;
use std::io::{self, IsTerminal};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::locate::on_path;
use crate::run::{command, output, run_aside};

/// Whether it is unmet, the packages that meet it, and what to do without them.
pub type Need = (bool, &'static [&'static str], &'static str);

/// Gives what installs the packages that are missing. Root and CI are not asked. Anyone else is, and with no terminal to
/// ask on the answer is no.
pub fn agree_on(needs: &[Need]) -> Result<impl FnOnce() -> Result<()> + use<>> {
    let unmet = || needs.iter().filter(|(is_unmet, ..)| *is_unmet);
    let names: Vec<_> = unmet().flat_map(|(_, names, _)| names.iter().copied()).collect();
    let advice = unmet().map(|(.., advice)| *advice).collect::<Vec<_>>().join(" ");
    if !names.is_empty() {
        ensure!(on_path("apt-get").is_some(), "{advice}");
        let line = format!("sudo apt-get install {}", names.join(" "));
        ensure!(is_root() || is_ci() || is_allowed(&line)?, "Nothing was installed. {advice} `{line}` does that.");
    }
    Ok(move || if names.is_empty() { Ok(()) } else { install(&names).context(advice) })
}

fn install(names: &[&str]) -> Result<()> {
    eprintln!("Installing {} with apt-get.", names.join(" and "));
    // One source that cannot be reached fails the update, though the others may have the package.
    if let Err(error) = run_aside(apt_get().arg("update")) {
        eprintln!("{error:#}");
    }
    run_aside(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(names))
}

fn is_allowed(line: &str) -> Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(false);
    }
    eprint!("Run `{line}`? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).context("cannot read the answer")?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

fn is_root() -> bool {
    output(command("id").arg("-u")).is_some_and(|user| user == "0")
}

fn is_ci() -> bool {
    env::var("CI").is_ok_and(|value| !["", "0", "false"].contains(&value.to_lowercase().as_str()))
}

fn apt_get() -> Command {
    let mut apt_get = command(if is_root() { "env" } else { "sudo" });
    apt_get.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
    apt_get
}
