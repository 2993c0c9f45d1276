//! `tabhand demo`: an agent orders from a small shop, through the real server, extension and tools.

mod agent;
mod shop;

use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

use clap::Args;
use clap::builder::FalseyValueParser;
use serde_json::json;
use tabhand_installer::Home;

use self::agent::Agent;
use self::shop::Shop;
use super::print;
use crate::Error;

#[derive(Args)]
pub struct Demo {
    /// Show no window [default: only when there is no display]
    #[arg(long, env = "TABHAND_HEADLESS", value_parser = FalseyValueParser::new())]
    headless: bool,
    /// The browser to launch [default: the first that is found]
    #[arg(long, env = "TABHAND_BROWSER", value_name = "NAME")]
    browser: Option<String>,
    /// The browser's program
    #[arg(long, env = "TABHAND_EXECUTABLE_PATH", value_name = "FILE")]
    executable_path: Option<PathBuf>,
}

impl Demo {
    pub fn run(self, home: &Home) -> Result<(), Error> {
        self.order(home).map_err(Error::io("finish the demo"))?;
        print("\nThe shop has the order. To let an agent into your own tabs, run `tabhand install`.")
    }

    fn order(self, home: &Home) -> io::Result<()> {
        let headless = self.headless || !crate::launch::has_screen();
        let workspace = tempfile::tempdir()?;
        let mut server = Command::new(env::current_exe()?);
        // The user's own options could point the server at their own browser.
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("TABHAND_")) {
            server.env_remove(name);
        }
        server.current_dir(&workspace).env("TABHAND_HOME", home.root()).env("TABHAND_LOG", "error");
        server.arg("--isolated").args(headless.then_some("--headless"));
        server.args(self.browser.map(|name| format!("--browser={name}")));
        if let Some(program) = self.executable_path {
            server.arg("--executable-path").arg(std::path::absolute(program)?);
        }

        let shop = Shop::open()?;
        let window = if headless { ", with no window" } else { "" };
        let _ = print(format!("A shop is open at {}. The first call starts a throwaway browser{window}.", shop.url));
        let _ = print("That browser is the agent's own. In yours, Tabhand would first ask you for the tab.");
        let mut agent = Agent::start(server)?;

        let page = agent.call("navigate", json!({ "url": shop.url }))?;
        let add = ref_of(page.split_once("Copper kettle").unwrap_or_default().1, "button", "Add to basket")?;
        agent.call("click", json!({ "target": add }))?;
        let fields = [
            ("textbox", "Name", "Ada Lovelace"),
            ("textbox", "Address", "12 Engine Row"),
            ("combobox", "Delivery", "Next day"),
            ("checkbox", "Gift wrap", "true"),
        ];
        let fields = fields.map(|(role, name, value)| {
            Ok(json!({ "target": ref_of(&page, role, name)?, "name": name, "type": role, "value": value }))
        });
        agent.call("fill_form", json!({ "fields": fields.into_iter().collect::<io::Result<Vec<_>>>()? }))?;
        agent.call("click", json!({ "target": ref_of(&page, "button", "Place order")? }))?;
        match shop.orders() {
            1 => Ok(()),
            count => Err(io::Error::other(format!("the shop has {count} orders, and should have one"))),
        }
    }
}

/// Reads a ref off a snapshot, as a model would.
fn ref_of(snapshot: &str, role: &str, name: &str) -> io::Result<String> {
    let line = snapshot.lines().find(|line| line.contains(&format!("- {role} \"{name}\"")));
    let found = line.and_then(|line| Some(line.split_once("[ref=")?.1.split_once(']')?.0.to_owned()));
    found.ok_or_else(|| io::Error::other(format!("the snapshot has no {role} \"{name}\"")))
}
