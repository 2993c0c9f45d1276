//! What `tabhand install` writes.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::disk::{self, Mode};
use crate::host::{self, Registration};
use crate::{BROWSERS, Browser, Error, Home, Machine, Place, unpack};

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
    machine: Machine,
    registrations: Vec<Registration>,
}

impl Plan {
    pub fn new(home: Home, choice: Choice) -> Result<Self, Error> {
        let machine = Machine::current()?;
        let places: Vec<_> = match choice {
            Choice::UserDataDir(folder) => vec![Place::of_user_data(&machine, folder)],
            Choice::Named(browsers) => browsers.into_iter().filter_map(|b| b.usual_place(&machine)).collect(),
            Choice::Present => BROWSERS.iter().flat_map(|browser| browser.present_places(&machine)).collect(),
        };
        let mut registrations: Vec<_> = places.into_iter().flat_map(|place| place.hosts).collect();
        registrations.sort_by_key(Registration::to_string);
        registrations.dedup();
        if registrations.is_empty() { Err(Error::NoBrowser) } else { Ok(Self { home, machine, registrations }) }
    }

    /// Everything that [`Self::apply`] writes.
    pub fn paths(&self) -> Vec<PathBuf> {
        let own = [self.home.extension(), self.home.program(), self.home.host_manifest()];
        own.into_iter().chain(self.registrations.iter().map(|host| host.to_string().into())).collect()
    }

    pub fn apply(&self) -> Result<(), Error> {
        let manifest = host::manifest(&self.home.program(), &[])?;
        unpack(&self.home)?;
        copy_this_program(&self.home.program())?;
        disk::update(&self.home.host_manifest(), manifest.as_bytes())?;
        for host in &self.registrations {
            match host {
                Registration::File(path) => drop(disk::update(path, manifest.as_bytes())?),
                Registration::Key(key) => {
                    let written = self.machine.registry.set_default(key, &self.home.host_manifest().to_string_lossy());
                    written.map_err(|source| Error::Write { path: host.to_string().into(), source })?;
                }
            }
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
