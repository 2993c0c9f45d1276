//! The file guard: which local files an agent may give to a page, and where its results may be written.

mod lock;
mod outputs;
#[cfg(all(test, unix))]
mod tests;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use tabhand_installer::disk::{self, Mode};
use tabhand_installer::{Home, fingerprint};
use tabhand_protocol::{Failure, LocalFile, Quoted};

pub use self::lock::Lock;
use self::outputs::Outputs;

/// The output folder within the workspace, unless another is given.
const OUTPUT_FOLDER: &str = ".tabhand-output";

/// The largest piece of a file that the worker may ask for at once.
const PIECE_BYTES: u32 = 8 << 20;

pub struct Workspace {
    /// What relative paths start from.
    base: PathBuf,
    /// `None` allows every folder.
    allowed: Option<Vec<PathBuf>>,
    shielded: Vec<PathBuf>,
    outputs: Option<Outputs>,
}

impl Workspace {
    /// The first of `folders` is the base.
    pub fn new(folders: Vec<PathBuf>, unrestricted: bool) -> Self {
        let folders: Vec<_> = folders.iter().filter_map(|folder| resolve(folder).ok()).collect();
        let base = folders.first().cloned().unwrap_or_default();
        Self { base, allowed: (!unrestricted).then_some(folders), shielded: Vec::new(), outputs: None }
    }

    /// Keeps the agent from the files that guard it, even where they lie inside its workspace.
    pub fn shielding(self, paths: impl Iterator<Item = PathBuf>) -> Self {
        Self { shielded: paths.filter_map(|path| resolve(&path).ok()).collect(), ..self }
    }

    /// A folder that was given may be used like the workspace. The default one must lie within that.
    pub fn with_outputs(mut self, home: &Home, given: Option<&Path>, most_bytes: Option<u64>) -> Self {
        let folder = given.map_or_else(|| self.base.join(OUTPUT_FOLDER), Path::to_owned);
        let folder = resolve(&folder).unwrap_or(folder);
        self.allowed.iter_mut().filter(|_| given.is_some()).for_each(|allowed| allowed.push(folder.clone()));
        Self { outputs: Some(Outputs::new(home, folder, most_bytes)), ..self }
    }

    /// The path for a file that Tabhand names itself, to be given to [`Self::save`].
    pub fn output(&self, name: &str) -> String {
        let folder = self.outputs.as_ref().map_or(Path::new(OUTPUT_FOLDER), |outputs| &outputs.folder);
        folder.join(name).to_string_lossy().into_owned()
    }

    /// Where `given` really is, if the agent may use that place.
    pub fn admit(&self, given: &str) -> Result<PathBuf, Failure> {
        let path = resolve(&self.base.join(given)).map_err(|error| failure(given, "cannot be resolved", &error))?;
        // Some file systems ignore case, and the end of a path that is not there yet keeps the case that it was given.
        let lower = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let is_mark = lower(&path).ends_with(crate::launch::MARK);
        match &self.allowed {
            _ if is_mark || self.shielded.iter().any(|shielded| lower(&path).starts_with(lower(shielded))) => {
                Err(Failure::FileShielded { path: Quoted::new(given) })
            }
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
        self.save_as(given, content, Mode::Data)
    }

    pub fn save_as(&self, given: &str, content: &[u8], mode: Mode) -> Result<PathBuf, Failure> {
        let path = self.admit(given)?;
        disk::write(&path, content, mode).map_err(|error| failure(given, "cannot be written", &error))?;
        self.wrote(&path);
        Ok(path)
    }

    /// Counts a file towards the output folder's size, if it lies there.
    pub fn wrote(&self, path: &Path) {
        if let Some(Err(error)) = self.outputs.as_ref().map(|outputs| outputs.wrote(path)) {
            tracing::warn!(%error, "cannot keep the list of outputs");
        }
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

/// Twelve characters that stand for a path in the name of a file.
pub fn stable_hash(path: &Path) -> String {
    format!("{:.12}", fingerprint(path.as_os_str().as_encoded_bytes()))
}

/// Resolves links and `..` in a path whose end need not exist yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            Component::Prefix(_) | Component::RootDir => resolved.push(component),
            Component::Normal(name) => {
                resolved.push(name);
                if fs::symlink_metadata(&resolved).is_ok() {
                    resolved = dunce::canonicalize(&resolved)?;
                }
            }
        }
    }
    Ok(resolved)
}
