//! One client's settings file on disk: changing it safely, and changing it back.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Client, Entry, Unusable};
use crate::disk::{self, Mode};
use crate::text::{self, Encoding};
use crate::{Error, Home, unwritable};

pub struct Settings {
    client: &'static Client,
    path: PathBuf,
    /// None if there is no file yet.
    bytes: Option<Vec<u8>>,
    text: String,
    encoding: Encoding,
    pub entry: Option<Entry>,
}

/// What `install` did to a settings file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    pub client: String,
    pub path: PathBuf,
    /// The file as it was. None if there was none.
    pub backup: Option<PathBuf>,
    /// The fingerprint of what was written, which tells whether the file has changed since.
    written: String,
    /// False if the entry was the user's own, and only its command was mended.
    pub added_entry: bool,
    added_key: bool,
}

impl Settings {
    pub fn read(client: &'static Client, path: PathBuf) -> Result<Self, Error> {
        let read = || {
            let bytes = text::read(&path)?;
            let (text, encoding) = text::decode(bytes.as_deref().unwrap_or_default()).ok_or(Unusable::Encoding)?;
            Ok(Self { client, path: path.clone(), entry: client.syntax.entry(&text)?, bytes, text, encoding })
        };
        read().map_err(|cause| Error::Client { path, cause })
    }

    fn unusable(&self, cause: Unusable) -> Error {
        Error::Client { path: self.path.clone(), cause }
    }

    /// The file's new bytes and their record, or `None` if it needs no change.
    ///
    /// An entry that is there is the user's to shape. Only a command that names a Tabhand which is gone is replaced.
    pub fn with_entry(&self, home: &Home) -> Result<Option<(Vec<u8>, Edit)>, Error> {
        let program = home.program();
        let stays = |entry: &Entry| entry.command.as_deref() == program.to_str() || !entry.names_a_lost_tabhand();
        if self.entry.as_ref().is_some_and(stays) {
            return Ok(None);
        }
        self.check_writable()?;
        let command = program.to_str().ok_or_else(|| Error::NotUnicode(program.clone()))?;
        let edited = self.client.syntax.with_command(&self.text, command).map_err(|cause| self.unusable(cause))?;
        let bytes = text::encode(&edited, self.encoding);
        let edit = Edit {
            client: self.client.name.into(),
            path: self.path.clone(),
            backup: self.backup_path(home),
            written: tabhand_home::fingerprint(&bytes),
            added_entry: self.entry.is_none(),
            added_key: !self.client.syntax.has_servers_key(&self.text),
        };
        Ok(Some((bytes, edit)))
    }

    /// What the file should hold once `edit` is undone: the very bytes of before, unless it has changed since.
    pub fn undone(&self, edit: &Edit) -> Result<Undone, Error> {
        let Some(bytes) = &self.bytes else { return Ok(Undone::Already) };
        if tabhand_home::fingerprint(bytes) == edit.written {
            match edit.backup.as_ref().map(fs::read) {
                None => return Ok(Undone::NoFile),
                Some(Ok(original)) => return self.check_writable().map(|()| Undone::Original(original)),
                Some(Err(_)) => {}
            }
        }
        if self.entry.is_none() || !edit.added_entry {
            return Ok(Undone::Already);
        }
        self.check_writable()?;
        let edited =
            self.client.syntax.without_entry(&self.text, edit.added_key).map_err(|cause| self.unusable(cause))?;
        Ok(Undone::Edited(text::encode(&edited, self.encoding)))
    }

    /// Replacing a file in one step would succeed even so.
    fn check_writable(&self) -> Result<(), Error> {
        match self.path.metadata() {
            Ok(found) if found.permissions().readonly() => Err(self.unusable(Unusable::ReadOnly)),
            _ => Ok(()),
        }
    }

    /// Named for its content, so that no backup replaces another.
    pub fn backup_path(&self, home: &Home) -> Option<PathBuf> {
        let (fingerprint, kind) = (tabhand_home::fingerprint(self.bytes.as_ref()?), self.path.extension()?.display());
        Some(home.backups().join(format!("{}-{fingerprint}.{kind}", self.client.name)))
    }

    /// Settings hold other servers' keys, so only the user may read the copy.
    pub fn back_up(&self, home: &Home) -> Result<(), Error> {
        let (Some(bytes), Some(path)) = (&self.bytes, self.backup_path(home)) else { return Ok(()) };
        let written =
            disk::create_private_folder(&home.backups()).and_then(|()| disk::write(&path, &**bytes, Mode::Private));
        written.map_err(unwritable(path))
    }

    pub fn replace(&self, bytes: &[u8]) -> Result<(), Error> {
        // Some clients rewrite their settings all the time.
        if text::read(&self.path).ok().as_ref() != Some(&self.bytes) {
            return Err(self.unusable(Unusable::Changed));
        }
        disk::rewrite(&self.path, bytes).map_err(unwritable(&self.path))
    }
}

pub enum Undone {
    Already,
    NoFile,
    Original(Vec<u8>),
    Edited(Vec<u8>),
}

impl Edit {
    /// One record for this edit and an `earlier` one of the same file.
    pub fn after(mut self, earlier: &Self) -> Self {
        if earlier.added_entry && !self.added_entry {
            // The new backup holds our entry, so it must never be put back.
            (self.added_entry, self.added_key, self.written) = (true, earlier.added_key, String::new());
        }
        self
    }
}
