//! Tabhand as a whole: a real MCP client, the real binary, and a real browser with the extension loaded.
//!
//! Starting a browser is the main cost, so a test makes several related checks in one.

mod acting;
mod developing;
mod installing;
mod person;
mod profiles;
mod seeing;
mod sharing;
mod surviving;

/// Says that a test lacks its input. `eprintln!` would be swallowed along with a passing test's output.
fn skip(what: &str) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "Skipped {what}.");
}
