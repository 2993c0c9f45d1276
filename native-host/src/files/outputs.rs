//! Keeps the output folder within its size, by deleting the oldest files that Tabhand wrote there, and no others.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use tabhand_installer::Home;
use tabhand_installer::disk::{self, Mode};

use super::{Lock, resolve, stable_hash};

const FORMAT: u32 = 1;

/// The most files that are remembered. Older ones are then left alone for good.
const MOST_FILES: usize = 5000;

#[derive(Serialize, Deserialize)]
struct List {
    version: u32,
    /// The oldest first.
    files: Vec<Written>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Written {
    path: PathBuf,
    size: u64,
    modified: SystemTime,
}

impl Written {
    /// A file as it is now. One that has been edited, replaced or linked elsewhere no longer equals its entry.
    fn look_at(path: &Path) -> Option<Self> {
        let found = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self { path: resolve(path).ok()?, size: found.len(), modified: found.modified().ok()? })
    }
}

pub struct Outputs {
    pub folder: PathBuf,
    /// In Tabhand's home, so that neither an agent nor a cloned repository can add to it.
    list: PathBuf,
    most_bytes: Option<u64>,
}

impl Outputs {
    pub fn new(home: &Home, folder: PathBuf, most_bytes: Option<u64>) -> Self {
        let list = home.outputs().join(format!("{}.json", stable_hash(&folder)));
        Self { folder, list, most_bytes }
    }

    /// Records a file that was just written, and makes room for it.
    pub fn wrote(&self, path: &Path) -> io::Result<()> {
        let Some(new) = Written::look_at(path).filter(|new| new.path.starts_with(&self.folder)) else { return Ok(()) };
        let _lock = self.lock()?;
        let stored = fs::read(&self.list).ok().and_then(|bytes| serde_json::from_slice::<List>(&bytes).ok());
        if stored.as_ref().is_some_and(|list| list.version > FORMAT) {
            return Err(io::Error::other("the list of outputs is from a newer Tabhand"));
        }
        let mut files = stored.map(|list| list.files).unwrap_or_default();
        files.retain(|old| old.path != new.path);
        if let Some(most_bytes) = self.most_bytes {
            files.retain(|old| old.path.starts_with(&self.folder) && Written::look_at(&old.path).as_ref() == Some(old));
            let mut total = new.size + files.iter().map(|old| old.size).sum::<u64>();
            files.retain(|old| {
                let evicted = total > most_bytes && fs::remove_file(&old.path).is_ok();
                total -= if evicted { old.size } else { 0 };
                !evicted
            });
        }
        files.drain(..files.len().saturating_sub(MOST_FILES));
        files.push(new);
        disk::write(&self.list, &*serde_json::to_vec(&List { version: FORMAT, files })?, Mode::Data)
    }

    /// Several servers may share an output folder. Each holds the lock for a moment.
    fn lock(&self) -> io::Result<Lock> {
        for _ in 0..200 {
            match Lock::try_take(&self.list.with_extension("lock"))? {
                Some(lock) => return Ok(lock),
                None => std::thread::sleep(Duration::from_millis(5)),
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_opens_whole() {
        let first = r#"{"version":1,"files":[
            {"path":"/out/a.png","size":3,"modified":{"secs_since_epoch":5,"nanos_since_epoch":7}}]}"#;
        let modified = SystemTime::UNIX_EPOCH + Duration::new(5, 7);
        let list: List = serde_json::from_str(first).unwrap();
        assert!(list.files == [Written { path: "/out/a.png".into(), size: 3, modified }]);
    }
}
