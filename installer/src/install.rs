//! What `tabhand install` writes.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use tabhand_protocol::HOST_NAME;

use crate::disk::{self, Mode};
use crate::extension::{host_manifest, unpack, update};
use crate::{BROWSERS, Browser, Error, Home};

/// Which browsers to register with.
pub enum Choice {
    /// Those that this user has run.
    Present,
    Named(Vec<&'static Browser>),
    /// Whichever browser runs with this `--user-data-dir`.
    UserDataDir(PathBuf),
}

pub struct Plan {
    home: Home,
    /// The manifests that browsers read.
    registrations: Vec<PathBuf>,
}

impl Plan {
    pub fn new(home: Home, choice: Choice) -> Result<Self, Error> {
        let folders: Vec<_> = match choice {
            Choice::UserDataDir(folder) => vec![folder],
            _ if !cfg!(target_os = "linux") => return Err(Error::UnsupportedSystem),
            Choice::Named(browsers) => browsers.into_iter().filter_map(Browser::registry).collect(),
            Choice::Present => BROWSERS.iter().filter(|b| b.is_present()).filter_map(Browser::registry).collect(),
        };
        let manifest_in = |folder: PathBuf| folder.join("NativeMessagingHosts").join(format!("{HOST_NAME}.json"));
        let mut registrations: Vec<_> = folders.into_iter().map(manifest_in).collect();
        registrations.sort();
        registrations.dedup();
        if registrations.is_empty() { Err(Error::NoBrowser) } else { Ok(Self { home, registrations }) }
    }

    /// Everything that [`Self::apply`] writes.
    pub fn paths(&self) -> Vec<PathBuf> {
        let own = [self.home.extension(), self.home.program(), self.home.host_manifest()];
        own.into_iter().chain(self.registrations.iter().cloned()).collect()
    }

    pub fn apply(&self) -> Result<(), Error> {
        let manifest = host_manifest(&self.home.program())?;
        unpack(&self.home)?;
        copy_this_program(&self.home.program())?;
        for path in self.registrations.iter().chain([&self.home.host_manifest()]) {
            update(path, manifest.as_bytes())?;
        }
        Ok(())
    }
}

/// Browsers start a copy, so that the original can be moved, rebuilt or removed.
fn copy_this_program(path: &Path) -> Result<(), Error> {
    let program = env::current_exe().map_err(Error::OwnPath)?;
    if program == path {
        return Ok(());
    }
    let content = File::open(program).map_err(Error::OwnPath)?;
    disk::write(path, content, Mode::Program).map_err(|source| Error::Write { path: path.into(), source })
}
