//! The file guard: which local files an agent may give to a page, and where its results may be written.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use tabhand_installer::disk::{self, Mode};
use tabhand_protocol::{Failure, LocalFile, Quoted};

/// The largest piece of a file that the worker may ask for at once.
const PIECE_BYTES: u32 = 8 << 20;

pub struct Workspace {
    /// What relative paths start from.
    base: PathBuf,
    /// `None` allows every folder.
    allowed: Option<Vec<PathBuf>>,
}

impl Workspace {
    /// The first of `folders` is the base.
    pub fn new(folders: Vec<PathBuf>, unrestricted: bool) -> Self {
        let folders: Vec<_> = folders.iter().filter_map(|folder| resolve(folder).ok()).collect();
        Self { base: folders.first().cloned().unwrap_or_default(), allowed: (!unrestricted).then_some(folders) }
    }

    /// Where `given` really is, if the agent may use that place.
    pub fn admit(&self, given: &str) -> Result<PathBuf, Failure> {
        let path = resolve(&self.base.join(given)).map_err(|error| failure(given, "cannot be resolved", &error))?;
        match &self.allowed {
            Some(allowed) if !allowed.iter().any(|folder| path.starts_with(folder)) => {
                let allowed: Vec<_> = allowed.iter().map(|folder| folder.display().to_string()).collect();
                Err(Failure::FileRefused { path: Quoted::new(given), allowed: allowed.join(", ") })
            }
            _ => Ok(path),
        }
    }

    pub fn upload(&self, given: &str) -> Result<LocalFile, Failure> {
        let path = self.admit(given)?;
        let unreadable = |error| failure(given, "cannot be read", &error);
        let found = fs::metadata(&path).map_err(unreadable)?;
        if !found.is_file() {
            return Err(Failure::File { path: Quoted::new(given), problem: "is not a regular file".into() });
        }
        File::open(&path).map_err(unreadable)?;
        Ok(LocalFile {
            given: given.to_owned(),
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            mime: mime_guess::from_path(&path).first_raw().unwrap_or_default().to_owned(),
            size: found.len(),
            path: path.to_string_lossy().into_owned(),
        })
    }

    pub fn save(&self, given: &str, content: &[u8]) -> Result<PathBuf, Failure> {
        let path = self.admit(given)?;
        disk::write(&path, content, Mode::Data).map_err(|error| failure(given, "cannot be written", &error))?;
        Ok(path)
    }
}

pub fn read_piece(file: &LocalFile, offset: u64, length: u32) -> Result<Vec<u8>, Failure> {
    let mut piece = Vec::new();
    let read = File::open(&file.path).and_then(|mut opened| {
        opened.seek(SeekFrom::Start(offset))?;
        opened.take(length.min(PIECE_BYTES).into()).read_to_end(&mut piece)
    });
    read.map(|_| piece).map_err(|error| failure(&file.given, "cannot be read", &error))
}

fn failure(given: &str, problem: &str, error: &io::Error) -> Failure {
    Failure::File { path: Quoted::new(given), problem: format!("{problem}: {error}") }
}

/// Resolves links and `..` in a path whose end need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            Component::Prefix(_) | Component::RootDir => resolved.push(component),
            Component::Normal(name) => {
                resolved.push(name);
                if fs::symlink_metadata(&resolved).is_ok() {
                    resolved = resolved.canonicalize()?;
                }
            }
        }
    }
    Ok(resolved)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn nothing_leads_out_of_the_workspace() {
        let root = tempfile::tempdir().unwrap();
        let (inside, outside) = (root.path().join("in"), root.path().join("in-not"));
        for folder in [&inside, &outside] {
            fs::create_dir(folder).unwrap();
        }
        std::os::unix::fs::symlink(&outside, inside.join("link")).unwrap();
        let workspace = Workspace::new(vec![inside.clone()], false);

        for given in ["../in-not/a", "link/a", "new/../link/a", "new/../../a", outside.join("a").to_str().unwrap()] {
            assert_eq!(workspace.save(given, b"x").unwrap_err().code(), "file-refused", "{given}");
        }
        assert_eq!(fs::read_dir(&outside).unwrap().count(), 0);

        workspace.save("new/deep/../a.txt", b"x").unwrap();
        assert_eq!(fs::read(inside.join("new/a.txt")).unwrap(), b"x");
        assert_eq!(workspace.upload("new/a.txt").unwrap().mime, "text/plain");
        assert_eq!(workspace.upload("new").unwrap_err().code(), "file-error");
        assert!(Workspace::new(vec![inside], true).save("link/a", b"x").is_ok());
    }
}
