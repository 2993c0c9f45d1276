//! Every check and test, quickest first.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::run::{cargo, command, run, workspace};
use crate::toolchain::{TARGET, cached_prefix, wasm_rustc};
use crate::{locate, setup};

/// Runs them all, so that one failure does not hide the next.
pub fn all(test_arguments: &[&str]) -> Result<()> {
    setup::for_testing()?;
    node_modules()?;
    let results = [
        run(cargo().args(["fmt", "--all", "--check"])),
        run(command("npm").args(["run", "--silent", "lint"])),
        run(command("npm").args(["run", "--silent", "types"])),
        run(cargo().args(["clippy", "--workspace", "--all-targets", "--", "-D", "warnings"])),
        run(&mut wasm_clippy()?),
        run(cargo().args(["test", "--workspace", "--no-fail-fast"]).args(test_arguments)),
    ];
    let failures: Vec<_> = results.iter().filter_map(|result| Some(format!("{:#}", result.as_ref().err()?))).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    eprintln!("All checks and tests passed.");
    Ok(())
}

/// Installs the npm packages, unless they were installed from this very lock file.
fn node_modules() -> Result<()> {
    let lock = fs::read(workspace().join("package-lock.json"))?;
    let installed = workspace().join("node_modules/.installed-from");
    if fs::read(&installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    eprintln!("Installing the script checkers and the tests' libraries into node_modules.");
    run(command("npm").args(["ci", "--no-audit", "--no-fund"]))?;
    Ok(fs::write(installed, lock)?)
}

fn wasm_clippy() -> Result<Command> {
    let rustc = wasm_rustc().context("no Rust here can build WebAssembly")?;
    let is_cached = cached_prefix().is_some_and(|prefix| rustc.starts_with(prefix));
    let mut clippy = match rustc.parent().filter(|_| is_cached) {
        None => cargo(),
        // Clippy is a compiler, so it must come from the toolchain that has the target.
        Some(bin) => {
            let path = env::var_os("PATH").unwrap_or_default();
            let mut clippy = command(bin.join("cargo-clippy"));
            clippy.env("PATH", env::join_paths([bin.to_owned()].into_iter().chain(env::split_paths(&path)))?);
            clippy.env("CARGO", bin.join("cargo")).env("RUSTC", &rustc);
            // Clippy would take the standard library from the toolchain that these name.
            clippy.env_remove("RUSTUP_TOOLCHAIN").env_remove("RUSTUP_HOME").env_remove("LD_LIBRARY_PATH");
            clippy
        }
    };
    // The tests' `proptest` wants a source of randomness, which this target lacks. They are only linted here.
    clippy.env("RUSTFLAGS", r#"--cfg getrandom_backend="unsupported""#);
    clippy.args(["clippy", "--package", "tabhand-worker", "--all-targets", "--target", TARGET, "--target-dir"]);
    clippy.arg(locate::build_folder().with_file_name("wasm-clippy")).args(["--", "-D", "warnings"]);
    Ok(clippy)
}
