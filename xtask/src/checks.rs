//! Every check and test, arranged to keep the processors busy and to compile nothing twice.

use std::io::{self, Read, Write};
use std::process::Stdio;
use std::thread::{self, ScopedJoinHandle};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};

use crate::run::{cargo, idle, npm, run_aside};
use crate::toolchain::WASM;
use crate::{lint, setup};

/// Runs them all, so that one failure does not hide the next.
pub fn all(test_arguments: &[&str]) -> Result<()> {
    let started = Instant::now();
    let install_programs = setup::for_testing()?;
    setup::linters()?;
    setup::targets(&[[WASM].as_slice(), &lint::OTHER_SYSTEMS].concat())?;

    let mut results = vec![run_aside(cargo().args(["fmt", "--all", "--check"]))];
    thread::scope(|scope| {
        let programs = scope.spawn(|| install_programs().map(|()| scope.spawn(script_lints)));
        results.push(lint::build());
        let scripts = joined(programs);
        eprintln!("Set up and built after {} s.", started.elapsed().as_secs());
        results.extend(scripts.iter().flat_map(|_| tests_beside(test_arguments, other_targets)));
        results.push(scripts.and_then(joined));
    });

    together(&results)?;
    eprintln!("All checks and tests passed, in {} s.", started.elapsed().as_secs());
    Ok(())
}

/// They fill the end of the build, where each crate waits for the one before it.
fn script_lints() -> Result<()> {
    let run_script = |name| run_aside(idle(npm().get_program()).args(["run", "--silent", name]));
    together(&["formatted", "lint", "types"].map(run_script))
}

/// Side by side, so that neither is left to run alone after the tests.
fn other_targets() -> Result<()> {
    thread::scope(|scope| {
        let wasm = scope.spawn(lint::wasm);
        together(&[lint::other_systems(), joined(wasm)])
    })
}

/// The browser tests spend some of their time waiting, which `other` fills.
fn tests_beside(arguments: &[&str], other: fn() -> Result<()>) -> [Result<()>; 2] {
    let started = Instant::now();
    let mut tests = lint::linting_cargo();
    let arguments = if arguments.is_empty() { &["--all-targets"] } else { arguments };
    tests.args(["test", "--workspace", "--no-fail-fast"]).args(arguments);
    // A browser test waits for a third of its time.
    tests.env("RUST_TEST_THREADS", (thread::available_parallelism().map_or(2, usize::from) + 1).to_string());
    let mut child = match tests.stdout(Stdio::piped()).spawn().context("cannot run the tests") {
        Ok(child) => child,
        Err(error) => return [Err(error), other()],
    };
    let mut printed = child.stdout.take().expect("stdout is piped");
    thread::scope(|scope| {
        // Cargo locks the target folder until the first test prints, and must not find it locked by `other`.
        let mut first = Vec::new();
        let _ = printed.by_ref().take(1).read_to_end(&mut first);
        let other = scope.spawn(other);
        let mut finish = || {
            io::copy(&mut first.as_slice().chain(&mut printed), &mut io::stdout())?;
            io::stdout().flush()?;
            eprintln!("The tests took {} s.", started.elapsed().as_secs());
            ensure!(child.wait()?.success(), "`cargo test` failed");
            Ok(())
        };
        [finish(), joined(other)]
    })
}

fn joined<T>(thread: ScopedJoinHandle<Result<T>>) -> Result<T> {
    thread.join().map_err(|_| anyhow!("a check panicked"))?
}

fn together(results: &[Result<()>]) -> Result<()> {
    let failures: Vec<_> = results.iter().filter_map(|result| Some(format!("{:#}", result.as_ref().err()?))).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
