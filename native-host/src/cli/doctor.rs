//! `tabhand doctor`: the checks as text or as JSON.

use clap::Args;
use clap::builder::FalseyValueParser;
use serde_json::json;
use tabhand_home::Home;
use tabhand_installer::Machine;
use tabhand_installer::doctor::{self, Check, State};

use super::{Error, greet, print};

/// The version of what `--json` prints.
const FORMAT: u32 = 1;

#[derive(Args)]
pub struct Doctor {
    /// Print the checks as JSON
    #[arg(long, env = "TABHAND_JSON", value_parser = FalseyValueParser::new())]
    json: bool,
}

impl Doctor {
    pub fn run(self, home: &Home) -> Result<(), Error> {
        let checks = doctor::examine(home, &Machine::current()?, &greet::relays(home));
        let broken = checks.iter().find(|check| check.state == State::Broken).map(|check| check.link);
        if self.json {
            let checks: Vec<_> = checks.iter().map(as_json).collect();
            let broken = broken.map(|link| link.to_string());
            let whole = json!({ "version": FORMAT, "ok": broken.is_none(), "broken": broken, "checks": checks });
            print(format!("{whole:#}"))?;
        } else {
            checks.iter().try_for_each(|check| print(as_text(check)))?;
            broken.map_or_else(|| print("\nEvery link holds."), |_| print(""))?;
        }
        broken.map_or(Ok(()), |link| Err(tabhand_installer::Error::BrokenLink(link).into()))
    }
}

fn as_json(check: &Check) -> serde_json::Value {
    let (code, problem) = check.fault.map(|fault| (fault.code, fault.problem)).unzip();
    let (link, state) = (check.link.to_string(), check.state.to_string());
    json!({ "link": link, "state": state, "detail": check.detail, "code": code, "problem": problem, "fix": check.fix })
}

fn as_text(check: &Check) -> String {
    let problem = check.fault.map(|fault| fault.problem.to_owned());
    let fix = check.fix.as_ref().map(|fix| format!("Fix: {fix}"));
    let lines: Vec<_> = [problem, Some(check.detail.clone()), fix].into_iter().flatten().collect();
    let state = if check.state == State::Broken { "BROKEN".into() } else { check.state.to_string() };
    format!("{state:8} {:16} {}", check.link, lines.join(&format!("\n{:26}", "")))
}
