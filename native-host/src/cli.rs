//! The command line.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};
use tabhand_installer::{BROWSERS, Browser, Choice, Home, Plan};

use crate::config::{Config, Flags};
use crate::{Error, block_on, logging, server};

/// Lets an AI agent work in the browser tabs that you share with it.
///
/// With no command, serves MCP on stdio. TABHAND_HOME moves all of Tabhand's state (default: ~/.tabhand).
#[derive(Parser)]
#[command(name = "tabhand", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Unpack the extension and register the native host with your browsers
    Install(Install),
    /// Print the folder of the unpacked extension
    ExtensionPath,
}

#[derive(Args)]
struct Install {
    /// Register with this browser [default: every one that you have run]
    #[arg(long, env = "TABHAND_BROWSER", value_parser = PossibleValuesParser::new(BROWSERS.iter().map(|b| b.name)))]
    browser: Vec<String>,
    /// Register in this user data folder, and nowhere else
    #[arg(long, env = "TABHAND_USER_DATA_DIR", value_name = "DIR")]
    user_data_dir: Option<PathBuf>,
    /// Print what would be written, and write nothing
    #[arg(long, env = "TABHAND_DRY_RUN", value_parser = clap::builder::FalseyValueParser::new())]
    dry_run: bool,
}

impl Cli {
    pub fn run(self) -> Result<(), Error> {
        let home = Home::locate()?;
        let report = match self.command {
            Some(Command::Install(install)) => install.run(home)?,
            Some(Command::ExtensionPath) => {
                if !home.extension().join("manifest.json").is_file() {
                    tabhand_installer::unpack(&home)?;
                }
                home.extension().display().to_string()
            }
            None => {
                let config = Config::resolve(&self.flags)?;
                if io::stdin().is_terminal() {
                    eprintln!("Tabhand is waiting for an MCP client on stdio. To set it up, run `tabhand install`.");
                }
                logging::start(&home, "server");
                return block_on(server::run(home, config));
            }
        };
        writeln!(io::stdout(), "{report}").map_err(Error::io("print"))
    }
}

impl Install {
    fn run(self, home: Home) -> Result<String, Error> {
        let choice = match self.user_data_dir {
            Some(folder) => Choice::UserDataDir(folder),
            None if self.browser.is_empty() => Choice::Present,
            None => Choice::Named(self.browser.iter().filter_map(|name| Browser::named(name)).collect()),
        };
        let plan = Plan::new(home.clone(), choice)?;
        let paths: String = plan.paths().iter().map(|path| format!("\n  {}", path.display())).collect();
        if self.dry_run {
            return Ok(format!("Would write:{paths}"));
        }
        plan.apply()?;
        let client = serde_json::json!({ "mcpServers": { "tabhand": { "command": home.program() } } });
        Ok(format!(
            "Wrote:{paths}\n\n\
             In the browser, open chrome://extensions, switch on Developer mode, press \"Load unpacked\" and choose\n  \
             {}\n\n\
             Then add Tabhand to your MCP client:\n  {client}",
            home.extension().display()
        ))
    }
}
