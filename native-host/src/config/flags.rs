//! The options as flags.

use std::collections::HashMap;

use clap::error::Error;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::foreign::FOREIGN;
use super::options::OPTIONS;
use super::setting::Shape;

pub const CONFIG_HELP: &str = "A JSON file of options, with Playwright MCP's keys";

/// The values that each flag was given, as they were typed.
#[derive(Default)]
pub struct Flags(pub(super) HashMap<String, Vec<String>>);

fn argument(usage: &'static str, is_switch: bool) -> Option<Arg> {
    let (name, value) = usage.split_once(' ').unwrap_or((usage, "BOOL"));
    let arg = Arg::new(name).long(name).action(ArgAction::Append).value_name(value.trim_matches(['[', ']', '.']));
    (!name.is_empty()).then(|| match value {
        _ if is_switch => arg.num_args(0..=1).require_equals(true).default_missing_value("true"),
        "ARG" => arg.allow_hyphen_values(true),
        _ if value.starts_with('[') => arg.num_args(0..=1).default_missing_value("true"),
        _ if value.ends_with("...") => arg.num_args(1..),
        _ => arg,
    })
}

impl Args for Flags {
    fn augment_args(command: Command) -> Command {
        let own = OPTIONS.iter().filter_map(|option| {
            let arg = argument(option.usage, option.shape == Shape::Switch)?;
            let help = format!("{}{} [env: {}]", option.help, option.remarks(), option.variable()?);
            Some(arg.help(help).help_heading(option.section))
        });
        let foreign = FOREIGN.iter().filter_map(|other| argument(other.usage, !other.usage.contains(' ')));
        let config = argument("config FILE", false).map(|arg| arg.help(format!("{CONFIG_HELP} [env: TABHAND_CONFIG]")));
        command.args(config).args(own).args(foreign.map(|arg| arg.hide(true)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let values = |id: &str| Some((id.to_owned(), matches.try_get_many::<String>(id).ok()??.cloned().collect()));
        Ok(Self(matches.ids().filter_map(|id| values(id.as_str())).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
