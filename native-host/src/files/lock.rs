//! A lock between processes, which the system lifts when its holder dies.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

pub struct Lock {
    _held: File,
}

impl Lock {
    /// `None` while someone else holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        path.parent().map(fs::create_dir_all).transpose()?;
        // On Windows a file that is open only for appending cannot be locked.
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _held: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}
