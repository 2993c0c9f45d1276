//! A lock between processes, which the system lifts when its holder dies.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::Path;

pub struct Lock {
    _held: File,
}

impl Lock {
    /// `None` while someone else holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let mut options = OpenOptions::new();
        options.create(true).append(true);
        #[cfg(windows)]
        let taken = std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0).open(path);
        #[cfg(unix)]
        let taken = options.open(path).and_then(|file| {
            rustix::fs::flock(&file, rustix::fs::FlockOperation::NonBlockingLockExclusive)?;
            Ok(file)
        });
        const SHARING_VIOLATION: i32 = 32;
        match taken {
            Ok(file) => Ok(Some(Self { _held: file })),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            Err(error) if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
