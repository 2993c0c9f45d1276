//! Runs other programs from the workspace's root.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::locate::on_path;

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(workspace());
    command
}

pub fn cargo() -> Command {
    command(cargo_program())
}

pub fn cargo_program() -> OsString {
    env::var_os("CARGO").unwrap_or_else(|| "cargo".into())
}

pub fn npm() -> Command {
    command(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

/// Prints the command, and runs it to a successful end.
pub fn run(command: &mut Command) -> Result<()> {
    let line = announce(command);
    let status = command.status().with_context(|| format!("cannot run `{line}`"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}

/// The same, for a command that runs beside another: what it prints is shown only if it fails, and then in one piece.
pub fn run_aside(command: &mut Command) -> Result<()> {
    let (line, started) = (announce(command), Instant::now());
    let output = command.output().with_context(|| format!("cannot run `{line}`"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "`{line}` failed:\n{stdout}{stderr}");
    eprintln!("`{line}` took {} s.", started.elapsed().as_secs());
    Ok(())
}

/// A command that takes only the processor time which nothing else wants.
pub fn idle(program: impl AsRef<OsStr>) -> Command {
    if on_path("nice").is_none() {
        return command(program);
    }
    let mut nice = command("nice");
    nice.args(["-n", "19"]).arg(program);
    nice
}

/// Whether the command succeeds within `limit`. It is killed if it takes longer.
pub fn succeeds_within(command: &mut Command, limit: Duration) -> bool {
    announce(command);
    let Ok(mut child) = command.stdin(Stdio::null()).spawn() else { return false };
    let deadline = Instant::now() + limit;
    while Instant::now() < deadline {
        if let Ok(Some(status)) = child.try_wait() {
            return status.success();
        }
        thread::sleep(Duration::from_millis(100));
    }
    eprintln!("It did not end within {} s.", limit.as_secs());
    let _ = child.kill();
    let _ = child.wait();
    false
}

/// What the command prints, if it succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn announce(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [program].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    let line = words.join(" ");
    eprintln!("$ {line}");
    line
}
