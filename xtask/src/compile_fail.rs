//! Checks that the ways round consent in the worker do not compile.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, ensure};

use crate::lint;
use crate::run::workspace;

const BREACHES: &str = "extension-wasm/tests/compile_fail/breaches.rs";

pub fn check() -> Result<()> {
    let source = fs::read_to_string(workspace().join(BREACHES))?;
    let named = source.lines().zip(1..).filter_map(|(line, number)| Some((number, line.split_once("; // ")?.1)));
    let expected: BTreeSet<(u32, &str)> = named.collect();

    let mut clippy = lint::worker_clippy()?;
    let printed =
        clippy.args(["--message-format=short", "--", "--cfg", "breaches"]).output().context("cannot run clippy")?;
    let printed = String::from_utf8_lossy(&printed.stderr);
    let found: BTreeSet<_> = printed.lines().filter_map(error_in_breaches).collect();
    ensure!(found == expected, "{BREACHES} has the errors {found:?}, and should have {expected:?}:\n{printed}");
    Ok(())
}

/// The line and code of a message such as `breaches.rs:9:10: error[E0599]: no method`.
fn error_in_breaches(message: &str) -> Option<(u32, &str)> {
    let (line, rest) = message.split_once("breaches.rs:")?.1.split_once(':')?;
    let code = rest.split_once("error[")?.1.split_once(']')?.0;
    // The compiler has two codes for an unmet bound, and its releases choose differently.
    Some((line.parse().ok()?, if code == "E0271" { "E0277" } else { code }))
}
