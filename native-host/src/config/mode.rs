//! Which browser the options ask for.

use std::path::PathBuf;

use super::launching::LaunchName;
use super::options::{Id, OPTIONS, Section};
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
const IMPLY_LAUNCH: [Id; 5] =
    [Id::headless, Id::executable_path, Id::proxy_server, Id::grant_permissions, Id::ignore_https_errors];

impl Config {
    /// Where the option at this place was switched on, if it was.
    fn given(&self, option: usize) -> Option<Origin> {
        let (value, origin) = &self.shown[option];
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
            (Id::extension, self.extension.then_some(None)),
            (Id::profile, self.profile.as_ref().map(|_| None)),
            (Id::isolated, self.isolated.then_some(Some(Launched::Isolated))),
            (Id::user_data_dir, self.user_data_dir.clone().map(|folder| Some(Launched::Folder(folder)))),
            (Id::launch, self.given(Id::launch as usize).map(|_| Some(named))),
        ];
        let modes: Vec<_> = modes.into_iter().filter_map(|(id, mode)| Some((id, mode?))).collect();
        let strongest = modes.iter().filter_map(|(id, _)| self.given(*id as usize)).max();
        let mut chosen = modes.into_iter().filter(|(id, _)| self.given(*id as usize) == strongest);
        match (chosen.next(), chosen.next()) {
            (Some((Id::extension, _)), _) => Ok(None),
            (Some((one, _)), Some((other, _))) => {
                let [one, other] = [one, other].map(|id| OPTIONS[id as usize].name());
                Err(ConfigError::Given(format!("{one} and {other} name different browser profiles; give one of them")))
            }
            (Some((_, mode)), None) => Ok(mode),
            _ if self.storage_state.is_some() => Ok(Some(Launched::Isolated)),
            _ if self.launch == Some(LaunchName::Off) => Ok(None),
            _ => Ok(IMPLY_LAUNCH.iter().any(|id| self.given(*id as usize).is_some()).then_some(Launched::OfWorkspace)),
        }
    }

    /// Notes the options that were given for a mode that is off.
    pub(super) fn note_idle_options(&mut self) -> Result<(), ConfigError> {
        let sections = [
            (Section::Launched, self.launched()?.is_some(), "in the person's own browser; --launch starts another"),
            (Section::Http, self.port.is_some(), "without --port"),
        ];
        for (section, _, why) in sections.into_iter().filter(|(_, on, _)| !on) {
            let idle = (0..OPTIONS.len()).filter(|&at| OPTIONS[at].section == section && self.given(at).is_some());
            let idle: Vec<_> = idle.map(|at| OPTIONS[at].name()).collect();
            self.notes.extend(idle.iter().map(|name| format!("{name} has no effect {why}")));
        }
        Ok(())
    }
}
