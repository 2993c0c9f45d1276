//! The command line, and the roles in which the program is started.

mod demo;
mod doctor;
mod greet;
mod install;
mod reference;

use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use tabhand_home::{Home, NoHome};

pub use self::reference::tool_reference;
use crate::base::{IoError, RELAY_VARIABLE, cannot, logging};
use crate::config::{Config, ConfigError, Flags};
use crate::launch::keeper;
use crate::mcp;
use crate::output::pdf;
use crate::transport::relay;

const SKILL: &str = include_str!("SKILL.md");

const EXAMPLES: &str = "\
Examples:
  tabhand install --client claude-code    Set up your browsers and one MCP client
  tabhand doctor                          Find the link that is broken
  tabhand demo                            Watch an agent work in a throwaway browser
  tabhand --caps vision                   Serve more tools; flags go in the client's entry";

const INSTALL_EXAMPLES: &str = "\
Run it again to upgrade or to mend. It changes only what differs.

Examples:
  tabhand install                                 Every browser that is present
  tabhand install --browser edge --client vscode  One browser and one client
  tabhand install --client cursor,codex --dry-run";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  tabhand completions bash > ~/.local/share/bash-completion/completions/tabhand
  tabhand completions fish > ~/.config/fish/completions/tabhand.fish
  tabhand completions zsh > ~/.zfunc/_tabhand
  tabhand completions powershell | Out-String | Invoke-Expression";

const SKILL_EXAMPLES: &str = "\
Example:
  mkdir -p ~/.claude/skills/tabhand && tabhand skill > ~/.claude/skills/tabhand/SKILL.md";

/// Lets an AI agent work in the browser tabs that you share with it.
///
/// With no command, serves MCP on stdio. TABHAND_HOME moves all of Tabhand's state (default: ~/.tabhand).
#[derive(Parser)]
#[command(name = "tabhand", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Unpack the extension, and register with your browsers and MCP clients
    #[command(after_help = INSTALL_EXAMPLES)]
    Install(install::Install),
    /// Remove what `install` wrote, and keep your data
    Uninstall(install::Uninstall),
    /// Check each link from this program to the browser, and say how to mend what is broken
    Doctor(doctor::Doctor),
    /// Watch an agent place an order in a throwaway browser
    Demo(demo::Demo),
    /// Print the folder of the unpacked extension
    ExtensionPath,
    /// Print the skill file that teaches an agent to use Tabhand
    #[command(after_help = SKILL_EXAMPLES)]
    Skill,
    /// Print a shell's completion script
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions { shell: Shell },
}

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub enum Error {
    Home(#[from] NoHome),
    Install(#[from] tabhand_installer::Error),
    Config(#[from] ConfigError),
    Serve(#[from] mcp::ServeError),
    Io(#[from] IoError),
}

pub fn run() -> Result<(), Error> {
    let first = env::args_os().nth(1).unwrap_or_default();
    // A host manifest can pass no arguments. The browser's own first one is the extension's origin.
    if first.to_string_lossy().starts_with("chrome-extension://") {
        let home = Home::locate()?;
        logging::start(&home, if env::var_os(RELAY_VARIABLE).is_some() { "launched" } else { "relay" });
        return Ok(block_on(relay::run(home)).map_err(cannot("start"))??);
    }
    if first == keeper::ROLE {
        let home = Home::locate()?;
        logging::start(&home, "launched");
        return Ok(block_on(keeper::run(home)).map_err(cannot("start"))??);
    }
    if first == pdf::reader::ROLE {
        return Ok(pdf::reader::run().map_err(cannot("read the PDF"))?);
    }
    let Cli { command, flags } = Cli::parse();
    match command {
        None => serve(Home::locate()?, &flags),
        Some(Command::Install(install)) => install.run(&Home::locate()?),
        Some(Command::Uninstall(uninstall)) => uninstall.run(&Home::locate()?),
        Some(Command::Doctor(doctor)) => doctor.run(&Home::locate()?),
        Some(Command::Demo(demo)) => demo.run(Home::locate()?),
        Some(Command::ExtensionPath) => extension_path(&Home::locate()?),
        Some(Command::Skill) => print(SKILL.trim_end()),
        Some(Command::Completions { shell }) => {
            // Writing to stdout itself, it would panic at a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tabhand", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

fn block_on<T>(work: impl Future<Output = T>) -> io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    // A read of stdin cannot be cancelled, so waiting for the runtime's threads could take for ever.
    runtime.shutdown_background();
    Ok(result)
}

fn serve(home: Home, flags: &Flags) -> Result<(), Error> {
    let config = Config::resolve(flags)?;
    if io::stdin().is_terminal() {
        eprintln!("Tabhand is waiting for an MCP client on stdio. To set it up, run `tabhand install`.");
    }
    logging::start(&home, "server");
    Ok(block_on(mcp::serve(home, config)).map_err(cannot("start"))??)
}

fn extension_path(home: &Home) -> Result<(), Error> {
    if !home.extension().join("manifest.json").is_file() {
        tabhand_installer::unpack(home)?;
    }
    print(home.extension().display())
}

/// A reader that has left, such as `head`, is no failure.
fn print(text: impl Display) -> Result<(), Error> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(cannot("print")(error).into()),
        _ => Ok(()),
    }
}
