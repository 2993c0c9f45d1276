//! Tabhand's native host: an MCP server when a client starts it, and a relay when a browser does.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod cli;
mod codegen;
mod config;
mod files;
mod formats;
mod framing;
mod launch;
mod logging;
mod markdown;
mod reference;
mod relay;
mod reply;
mod secrets;
mod server;
mod socket;
mod textfile;

use std::{env, io};

use clap::Parser;
use tabhand_installer::Home;

pub use config::{config_reference, config_schema};
pub use reference::tool_reference;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Install(#[from] tabhand_installer::Error),
    #[error(transparent)]
    Config(#[from] config::ConfigError),
    #[error("cannot {doing}: {source}")]
    Io { doing: &'static str, source: io::Error },
    #[error("the MCP client did not start a session: {0}")]
    Session(String),
}

impl Error {
    fn io(doing: &'static str) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { doing, source }
    }
}

pub fn run() -> Result<(), Error> {
    // A host manifest can pass no arguments. The browser's own first one is the extension's origin.
    if env::args_os().nth(1).is_some_and(|first| first.to_string_lossy().starts_with("chrome-extension://")) {
        let home = Home::locate()?;
        logging::start(&home, if env::var_os(launch::RELAY_VARIABLE).is_some() { "launched" } else { "relay" });
        return block_on(relay::run(home));
    }
    if env::args_os().nth(1).is_some_and(|first| first == launch::keeper::ROLE) {
        let home = Home::locate()?;
        logging::start(&home, "launched");
        return block_on(launch::keeper::run(home));
    }
    cli::Cli::parse().run()
}

fn block_on(role: impl Future<Output = Result<(), Error>>) -> Result<(), Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::io("start"))?;
    let result = runtime.block_on(role);
    // A read of stdin cannot be cancelled, so waiting for the runtime's threads could take for ever.
    runtime.shutdown_background();
    result
}
