//! `tabhand uninstall`. It removes what `install` wrote, and nothing that another home or the user put there.

use std::path::Path;
use std::{fs, io};

use crate::clients::{Edit, Settings, Undone};
use crate::host::{self, Registration};
use crate::receipt::{self, Receipt};
use crate::{CLIENTS, Client, Error, Home, Machine, Report, disk, extension};

pub struct Uninstall {
    /// Also removes the user's data in the home.
    pub purge: bool,
    pub dry_run: bool,
}

struct Run<'a> {
    home: &'a Home,
    machine: &'a Machine,
    writes: bool,
    report: Report,
}

impl Uninstall {
    pub fn run(self, home: &Home, machine: &Machine) -> Result<Report, Error> {
        let writes = !self.dry_run;
        let alone = (writes && home.root().is_dir()).then(|| receipt::lock(home)).transpose()?;
        let mut receipt = Receipt::read(home)?;
        let mut run = Run { home, machine, writes, report: Report::default() };
        if home.is_installed() && !home.receipt().exists() {
            run.report.notes.push(format!(
                "{} is missing, so what was written for browsers stays. To remove that too, install and uninstall again.",
                home.receipt().display()
            ));
        }

        // What cannot be undone now stays on the receipt, for another try.
        let edited: Vec<_> =
            receipt.clients.iter().filter(|edit| edit.added_entry).map(|edit| edit.path.clone()).collect();
        receipt.clients.retain(|edit| run.fails(|run| run.client(edit)));
        receipt.places.retain(|place| {
            run.fails(|run| place.hosts.iter().try_for_each(|host| run.registration(host, &place.title())))
        });
        for (client, path) in CLIENTS.iter().map(|client| (client, client.file(machine))) {
            let note = format!("The Tabhand entry in {} was not added by `install`, and stays.", path.display());
            if !edited.contains(&path) && Settings::read(client, path).is_ok_and(|settings| settings.entry.is_some()) {
                run.report.notes.push(note);
            }
        }

        if let Ok(folder) = extension::own_folder(home) {
            run.remove(&folder, "the extension");
        }
        run.remove(&home.host_manifest(), "the native host's manifest");
        run.remove(&home.program(), "the program");
        if receipt.clients.is_empty() && receipt.places.is_empty() {
            run.remove(&home.receipt(), "the list of what was installed");
        } else if writes {
            receipt.write(home)?;
        }
        // A second try needs the backups.
        if self.purge && run.report.failures.is_empty() {
            home.data().iter().for_each(|path| run.remove(path, "your data"));
        }
        drop(alone);
        if writes {
            let _ = [home.lock(), home.connection_mark()].map(fs::remove_file);
            receipt.folders.extend([home.sockets(), home.programs(), home.backups(), home.root().into()]);
            receipt.folders.sort();
            // Only the empty ones go, the deepest first.
            receipt.folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
        }
        run.note_what_stays(self.purge);
        Ok(run.report)
    }
}

impl Run<'_> {
    fn fails(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Error>) -> bool {
        step(self).map_err(|error| self.report.failures.push(error)).is_err()
    }

    fn client(&mut self, edit: &Edit) -> Result<(), Error> {
        let Some(client) = Client::named(&edit.client) else { return Ok(()) };
        let settings = Settings::read(client, edit.path.clone())?;
        let (path, title) = (edit.path.display(), client.title);
        match settings.undone(edit)? {
            Undone::Already => {}
            Undone::NoFile => {
                self.delete(&edit.path)?;
                self.report.removed(path, format!("{title}'s settings, which held only Tabhand"));
            }
            Undone::Original(bytes) => {
                if self.writes {
                    settings.replace(&bytes)?;
                    edit.backup.iter().for_each(|backup| drop(fs::remove_file(backup)));
                }
                self.report.wrote(path, format!("{title}'s settings, as they were before"));
            }
            Undone::Edited(bytes) => {
                if self.writes {
                    settings.back_up(self.home)?;
                    settings.replace(&bytes)?;
                }
                let backup = settings.backup_path(self.home);
                backup.inspect(|backup| self.report.wrote(backup.display(), format!("a backup of {title}'s settings")));
                self.report.wrote(path, format!("{title}'s settings, without Tabhand"));
            }
        }
        Ok(())
    }

    fn registration(&mut self, registration: &Registration, title: &str) -> Result<(), Error> {
        let target = registration.to_string();
        let is_done = self.report.changes.iter().any(|change| change.target == target);
        if is_done || registration.manifest_path(self.machine).is_none() {
            return Ok(());
        }
        match registration {
            Registration::File(path) if !path.exists() => return Ok(()),
            _ if host::leads_elsewhere(self.home, self.machine, registration) => {
                self.report.notes.push(format!("{target} now belongs to another installation, and stays."));
                return Ok(());
            }
            Registration::File(path) => self.delete(path)?,
            Registration::Key(key) if self.writes => {
                let removed = self.machine.registry.remove(key);
                removed.map_err(|source| Error::Remove { path: target.clone().into(), source })?;
            }
            Registration::Key(_) => {}
        }
        self.report.removed(target, format!("for {title}"));
        Ok(())
    }

    fn remove(&mut self, path: &Path, purpose: &str) {
        if path.symlink_metadata().is_ok() && !self.fails(|run| run.delete(path)) {
            self.report.removed(path.display(), purpose);
        }
    }

    fn delete(&self, path: &Path) -> Result<(), Error> {
        let removed: io::Result<()> = match path {
            _ if !self.writes => Ok(()),
            _ if path == self.home.program() => disk::remove_program(path),
            _ if path.is_dir() => fs::remove_dir_all(path),
            _ => fs::remove_file(path),
        };
        removed.map_err(|source| Error::Remove { path: path.into(), source })
    }

    fn note_what_stays(&mut self, purge: bool) {
        let root = self.home.root().display();
        if !purge && !self.home.data().is_empty() {
            self.report.notes.push(format!("Your data stays in {root}. `tabhand uninstall --purge` removes it."));
        } else if purge && self.writes && self.home.root().exists() {
            self.report.notes.push(format!("{root} stays, because it holds files that Tabhand did not remove."));
        }
    }
}
