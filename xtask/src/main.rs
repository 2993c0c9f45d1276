//! `cargo xtask`: sets up, checks, demonstrates, installs and packages Tabhand.

mod checks;
mod lint;
#[path = "../../tests/src/locate.rs"]
mod locate;
mod release;
mod run;
mod setup;
#[path = "../../installer/toolchain.rs"]
mod toolchain;

use std::env;
use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::run::{cargo, run};

const USAGE: &str = "\
usage: cargo xtask <task>

  setup               install what building and the demo need: the WebAssembly target and a browser
  demo                watch an agent ask for a tab and place an order, in a throwaway browser
  test [ARGS...]      run every check and test; ARGS go to `cargo test`
  install [ARGS...]   build Tabhand into Cargo's bin folder, and run `tabhand install ARGS`
  dist [--debug]      make the binary archive, the stores' zip and their checksums in target/dist";

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match perform(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn perform(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["setup"] => setup::for_running(),
        ["demo"] => demo(),
        ["test", rest @ ..] => checks::all(rest),
        ["install", rest @ ..] => release::install(rest),
        ["dist"] => release::dist("release"),
        ["dist", "--debug"] => release::dist("debug"),
        _ => bail!("{USAGE}"),
    }
}

fn demo() -> Result<()> {
    setup::for_running()?;
    run(cargo().args(["build", "--package", "tabhand", "--package", "tabhand-tests", "--bins"]))?;
    run(&mut run::command(locate::build_folder().join("demo")))
}
