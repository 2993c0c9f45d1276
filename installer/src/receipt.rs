//! The record of what was installed outside the home, from which `uninstall` and `doctor` work.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::clients::Edit;
use crate::{Error, Home, Place, disk, text, unwritable};

const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Receipt {
    version: u32,
    /// Ids beside the unpacked extension's own.
    pub extension_ids: Vec<String>,
    pub places: Vec<Place>,
    pub clients: Vec<Edit>,
    /// The folders that had to be made.
    pub folders: Vec<PathBuf>,
}

impl Default for Receipt {
    fn default() -> Self {
        let (extension_ids, places, clients, folders) = Default::default();
        Self { version: VERSION, extension_ids, places, clients, folders }
    }
}

impl Receipt {
    pub fn read(home: &Home) -> Result<Self, Error> {
        let path = home.receipt();
        let damaged = |cause: String| Error::Receipt { path: path.clone(), cause };
        let Some(bytes) = text::read(&path).map_err(|error| damaged(error.to_string()))? else {
            return Ok(Self::default());
        };
        let value: serde_json::Value = serde_json::from_slice(&bytes).map_err(|error| damaged(error.to_string()))?;
        if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(Error::NewerReceipt(path));
        }
        serde_json::from_value(value).map_err(|error| damaged(error.to_string()))
    }

    pub fn write(&self, home: &Home) -> Result<(), Error> {
        let text = serde_json::to_string_pretty(self).map_err(|_| Error::NotUnicode(home.receipt()))?;
        disk::update(&home.receipt(), (text + "\n").as_bytes())
    }

    /// Notes the folders that writing `file` will make.
    pub fn note_folders_for(&mut self, file: &Path) {
        for folder in file.ancestors().skip(1).take_while(|folder| !folder.exists()) {
            if !self.folders.iter().any(|noted| noted == folder) {
                self.folders.push(folder.into());
            }
        }
    }
}

const LOCK_PATIENCE: Duration = Duration::from_secs(60);

/// Keeps other installs and uninstalls in this home waiting until it is dropped.
pub fn lock(home: &Home) -> Result<File, Error> {
    let path = if cfg!(windows) { home.lock() } else { home.root().into() };
    let locked = disk::create_private_folder(home.root()).and_then(|()| {
        let file = File::options().read(true).write(cfg!(windows)).create(cfg!(windows)).truncate(false).open(&path)?;
        let began = Instant::now();
        // Some network file systems have no locks, which is no reason not to install.
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            if began.elapsed() > LOCK_PATIENCE {
                return Err(io::Error::other("another install or uninstall has been running for a minute"));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(file)
    });
    locked.map_err(unwritable(path))
}
