//! The server's options. Each is declared once, with its flag and its variable.

use std::path::PathBuf;

use clap::Args;
use clap::builder::FalseyValueParser;
use tabhand_protocol::{Group, Limits, TOOLS, Tool, listed};

#[derive(Debug, Args)]
pub struct Config {
    /// Extra groups of tools, separated by commas: vision
    #[arg(long, env = "TABHAND_CAPS", value_name = "GROUPS", value_delimiter = ',', value_parser = group)]
    caps: Vec<Group>,

    /// How long an action waits for its element
    #[arg(long, env = "TABHAND_TIMEOUT_ACTION", value_name = "MS", default_value_t = 5000)]
    timeout_action: u32,

    /// How long a page may take to load
    #[arg(long, env = "TABHAND_TIMEOUT_NAVIGATION", value_name = "MS", default_value_t = 60_000)]
    timeout_navigation: u32,

    /// The least time to wait after an action
    #[arg(long, env = "TABHAND_TIMEOUT_SETTLE", value_name = "MS", default_value_t = 0)]
    timeout_settle: u32,

    /// How long a call waits for the person to answer a prompt
    #[arg(long, env = "TABHAND_TIMEOUT_CONSENT", value_name = "MS", default_value_t = 50_000)]
    timeout_consent: u32,

    /// The longest reply
    #[arg(long, env = "TABHAND_MAX_REPLY_CHARS", value_name = "CHARS", default_value_t = 24_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(4000..))]
    max_reply_chars: u32,

    /// A further folder that uploads and outputs may use
    #[arg(long, env = "TABHAND_OUTPUT_DIR", value_name = "DIR")]
    pub output_dir: Option<PathBuf>,

    /// Let uploads and outputs use files outside the workspace
    #[arg(long, env = "TABHAND_ALLOW_UNRESTRICTED_FILE_ACCESS", value_parser = FalseyValueParser::new())]
    pub allow_unrestricted_file_access: bool,
}

impl Config {
    pub fn tools(&self) -> impl Iterator<Item = &'static Tool> {
        TOOLS.iter().filter(|tool| tool.group == Group::Default || self.caps.contains(&tool.group))
    }

    pub fn limits(&self) -> Limits {
        Limits {
            action: self.timeout_action,
            navigation: self.timeout_navigation,
            consent: self.timeout_consent,
            settle: self.timeout_settle,
            reply_chars: self.max_reply_chars as usize,
        }
    }
}

fn group(name: &str) -> Result<Group, String> {
    // An empty variable splits into one empty name.
    let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(Group::Default.name());
    let found = Group::ALL.into_iter().find(|group| group.name() == name);
    found.ok_or_else(|| format!("the groups are {}", listed(&Group::ALL.map(Group::name))))
}
