//! The system that Tabhand runs on, as a value, so that each system's rules can be tested on any other.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::registry::{OfThisSystem, Registry};
use crate::{Error, NoHome};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    /// Also the BSDs, whose browsers keep the same folders.
    Linux,
    MacOs,
    Windows,
}

impl System {
    pub const CURRENT: Self = match (cfg!(windows), cfg!(target_os = "macos")) {
        (true, _) => Self::Windows,
        (_, true) => Self::MacOs,
        _ => Self::Linux,
    };
}

#[derive(Clone)]
pub struct Machine {
    pub system: System,
    /// The user's home folder.
    pub user: PathBuf,
    /// What `/etc`, `/opt` and `/Applications` lie in.
    pub(crate) root: PathBuf,
    pub(crate) variables: Vec<(OsString, OsString)>,
    pub(crate) registry: Arc<dyn Registry>,
}

impl Machine {
    pub fn current() -> Result<Self, Error> {
        Ok(Self {
            system: System::CURRENT,
            user: env::home_dir().ok_or(NoHome)?,
            root: "/".into(),
            variables: env::vars_os().collect(),
            registry: Arc::new(OfThisSystem),
        })
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&OsString> {
        let any_case = self.system == System::Windows;
        let found = self.variables.iter().find(|(key, _)| key == name || any_case && key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value)
    }

    /// The folder that a variable names. A relative or empty one counts as none.
    pub(crate) fn folder(&self, variable: &str) -> Option<PathBuf> {
        self.variable(variable).map(PathBuf::from).filter(|path| path.is_absolute())
    }

    /// Where programs keep their settings.
    pub(crate) fn config(&self) -> PathBuf {
        match self.system {
            System::Linux => self.folder("XDG_CONFIG_HOME").unwrap_or_else(|| self.user.join(".config")),
            System::MacOs => within(&self.user, "Library/Application Support"),
            System::Windows => self.folder("APPDATA").unwrap_or_else(|| within(&self.user, "AppData/Roaming")),
        }
    }

    /// Where Windows programs keep what does not roam.
    pub(crate) fn local(&self) -> PathBuf {
        self.folder("LOCALAPPDATA").unwrap_or_else(|| within(&self.user, "AppData/Local"))
    }

    pub(crate) fn on_path(&self, program: &str) -> Option<PathBuf> {
        let suffixes: &[&str] = if self.system == System::Windows { &[".exe", ".cmd", ".bat", ""] } else { &[""] };
        let folders = env::split_paths(self.variable("PATH")?).filter(|folder| folder.is_absolute());
        let mut paths =
            folders.flat_map(|folder| suffixes.iter().map(move |end| folder.join(format!("{program}{end}"))));
        paths.find(|path| path.is_file())
    }
}

/// Joins a path from one of the tables, which all use `/`, with this system's own separator.
pub(crate) fn within(base: &Path, path: &str) -> PathBuf {
    path.split('/').filter(|part| !part.is_empty()).fold(base.to_owned(), |path, part| path.join(part))
}
