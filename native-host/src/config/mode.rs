//! Which browser the options ask for.

use std::path::PathBuf;

use super::launching::LaunchName;
use super::options::OPTIONS;
use super::sources::Origin;
use super::{Config, ConfigError};

/// The profile of a browser that Tabhand launches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Launched {
    Isolated,
    OfWorkspace,
    Named(String),
    Folder(PathBuf),
}

/// These mean nothing in a person's own browser, and to drop one in silence could send traffic the wrong way.
const IMPLY_LAUNCH: [&str; 5] =
    ["--headless", "--executable-path", "--proxy-server", "--grant-permissions", "--ignore-https-errors"];

impl Config {
    /// Where the option of this name was switched on, if it was.
    fn given(&self, name: &str) -> Option<Origin> {
        let (_, (value, origin)) = OPTIONS.iter().zip(&self.shown).find(|(option, _)| option.name() == name)?;
        let is_off = *value == false || value.as_array().is_some_and(Vec::is_empty);
        (*origin != Origin::Default && !is_off).then_some(*origin)
    }

    /// The profile to launch. `None` means the person's own browser.
    pub fn launched(&self) -> Result<Option<Launched>, ConfigError> {
        let named = match &self.launch {
            Some(LaunchName::Named(name)) => Launched::Named(name.clone()),
            _ => Launched::OfWorkspace,
        };
        let modes = [
            ("--extension", self.extension.then_some(None)),
            ("--profile", self.profile.as_ref().map(|_| None)),
            ("--isolated", self.isolated.then_some(Some(Launched::Isolated))),
            ("--user-data-dir", self.user_data_dir.clone().map(|folder| Some(Launched::Folder(folder)))),
            ("--launch", self.given("--launch").map(|_| Some(named))),
        ];
        let modes: Vec<_> = modes.into_iter().filter_map(|(name, mode)| Some((name, mode?))).collect();
        let strongest = modes.iter().filter_map(|(name, _)| self.given(name)).max();
        let mut chosen = modes.into_iter().filter(|(name, _)| self.given(name) == strongest);
        match (chosen.next(), chosen.next()) {
            (Some(("--extension", _)), _) => Ok(None),
            (Some((one, _)), Some((other, _))) => {
                Err(ConfigError::Given(format!("{one} and {other} name different browser profiles; give one of them")))
            }
            (Some((_, mode)), None) => Ok(mode),
            _ if self.storage_state.is_some() => Ok(Some(Launched::Isolated)),
            _ if self.launch == Some(LaunchName::Off) => Ok(None),
            _ => Ok(IMPLY_LAUNCH.iter().any(|name| self.given(name).is_some()).then_some(Launched::OfWorkspace)),
        }
    }

    /// Notes the options that were given for a mode that is off.
    pub(super) fn note_idle_options(&mut self) -> Result<(), ConfigError> {
        let sections = [
            ("A launched browser", self.launched()?.is_some(), "in the person's own browser; --launch starts another"),
            ("HTTP", self.port.is_some(), "without --port"),
        ];
        for (section, _, why) in sections.into_iter().filter(|(_, on, _)| !on) {
            let names = OPTIONS.iter().filter(|option| option.section == section).map(|option| option.name());
            let idle: Vec<_> = names.filter(|name| self.given(name).is_some()).collect();
            self.notes.extend(idle.iter().map(|name| format!("{name} has no effect {why}")));
        }
        Ok(())
    }
}
