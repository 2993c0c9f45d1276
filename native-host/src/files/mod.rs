//! The file guard: which local files an agent may give to a page, and where its results may be written.

mod outputs;
#[cfg(all(test, unix))]
mod tests;
mod unfit;
mod written;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use tabhand_home::disk::{self, Mode};
use tabhand_home::{Home, fingerprint};
use tabhand_protocol::{Failure, LocalFile, Quoted, listed};

use self::outputs::Outputs;
use self::unfit::unfit;
use self::written::WriteError;
pub use self::written::Written;
use crate::base::PROFILE_MARK;

/// The output folder within the workspace, unless another is given.
const OUTPUT_FOLDER: &str = ".tabhand-output";

/// The largest piece of a file that the worker may ask for at once.
const PIECE_BYTES: u32 = 8 << 20;

/// What the name of a transcript begins with.
const TRANSCRIPT: &str = "session-";

/// By default it allows no file at all.
#[derive(Default)]
pub struct Workspace {
    /// What relative paths start from.
    base: PathBuf,
    allowed: Vec<PathBuf>,
    is_unrestricted: bool,
    /// Why the agent has only the output folder.
    lacking: Option<String>,
    shielded: Vec<PathBuf>,
    outputs: Option<Outputs>,
}

impl Workspace {
    /// A folder that the person named, whichever it is.
    pub fn named(folder: &Path) -> Self {
        let base = resolve(folder).unwrap_or_else(|_| folder.to_owned());
        Self { allowed: vec![base.clone()], base, ..Self::default() }
    }

    /// Those of the client's roots, or the working folder, that can be a project's. The first is the base.
    pub fn among(folders: &[PathBuf]) -> Self {
        let home = std::env::home_dir().and_then(|home| resolve(&home).ok());
        let (mut allowed, mut reasons) = (Vec::new(), Vec::new());
        for folder in folders {
            match dunce::canonicalize(folder).map(|real| (unfit(&real, home.as_deref()), real)) {
                Ok((None, real)) => allowed.push(real),
                Ok((Some(unfit), real)) => reasons.push(format!("{} is {unfit}", real.display())),
                Err(error) => reasons.push(format!("{} cannot be opened: {error}", folder.display())),
            }
        }
        match allowed.iter().find(|root| root.is_dir()).cloned() {
            Some(base) => Self { base, allowed, ..Self::default() },
            None => {
                reasons.extend(allowed.iter().map(|file| format!("{} is not a folder", file.display())));
                Self { allowed, lacking: Some(reasons.join("; ")), ..Self::default() }
            }
        }
    }

    pub fn unrestricted(self, is_unrestricted: bool) -> Self {
        Self { is_unrestricted, ..self }
    }

    /// Keeps the agent from the files that guard it, even where they lie inside its workspace.
    pub fn shielding(self, paths: impl Iterator<Item = PathBuf>) -> Self {
        Self { shielded: paths.filter_map(|path| resolve(&path).ok()).collect(), ..self }
    }

    /// A folder that was given may be used like the workspace, and the default one must lie within that. With no
    /// workspace, the output folder takes its place.
    pub fn with_outputs(mut self, home: &Home, given: Option<&Path>, most_bytes: Option<u64>) -> Self {
        let folder = match (given, &self.lacking) {
            (Some(given), _) => given.to_owned(),
            (None, None) => self.base.join(OUTPUT_FOLDER),
            (None, Some(_)) => {
                // If this fails, so does the first write, with the reason.
                let _ = disk::create_private_folder(&home.files());
                home.files()
            }
        };
        let folder = resolve(&folder).unwrap_or(folder);
        if self.lacking.is_some() {
            self.base.clone_from(&folder);
        }
        if given.is_some() || self.lacking.is_some() {
            self.allowed.push(folder.clone());
        }
        Self { outputs: Some(Outputs::new(home, folder, most_bytes)), ..self }
    }

    /// The path in the output folder for a file that Tabhand names itself: `usual`, with the time in it.
    pub fn dated(&self, usual: &str) -> String {
        let (stem, extension) = usual.rsplit_once('.').unwrap_or((usual, "txt"));
        self.output(&format!("{stem}-{}.{extension}", chrono::Utc::now().format("%Y-%m-%dT%H-%M-%S-%6fZ")))
    }

    fn output(&self, name: &str) -> String {
        let folder = self.outputs.as_ref().map_or(Path::new(OUTPUT_FOLDER), |outputs| &outputs.folder);
        folder.join(name).to_string_lossy().into_owned()
    }

    /// Where `given` really is, if the agent may use that place.
    pub fn admit(&self, given: &str) -> Result<PathBuf, Failure> {
        let path = resolve(&self.base.join(given)).map_err(|error| failure(given, "cannot be resolved", &error))?;
        // Some file systems ignore case, and the end of a path that is not there yet keeps the case that it was given.
        let lower = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let is_mark = lower(&path).ends_with(PROFILE_MARK);
        if is_mark || self.shielded.iter().any(|shielded| lower(&path).starts_with(lower(shielded))) {
            return Err(Failure::FileShielded { path: Quoted::new(given) });
        }
        let is_allowed = self.is_unrestricted || self.allowed.iter().any(|folder| path.starts_with(folder));
        if is_allowed { Ok(path) } else { Err(self.refusal(given)) }
    }

    fn refusal(&self, given: &str) -> Failure {
        let (path, allowed) = (Quoted::new(given), listed(self.allowed.iter().map(|folder| folder.display())));
        match self.lacking.clone() {
            Some(why) => Failure::NoWorkspace { path, allowed, why },
            None => Failure::FileRefused { path, allowed },
        }
    }

    pub fn upload(&self, given: &str) -> Result<LocalFile, Failure> {
        let path = self.admit(given)?;
        if self.lacking.is_some() && Path::new(given).is_relative() && !path.exists() {
            return Err(self.refusal(given));
        }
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

    /// Where `given` really is, if a result may be saved there, and the file of Tabhand's own that it would replace.
    pub fn admit_for_saving(&self, given: &str) -> Result<(PathBuf, Option<Written>), Failure> {
        let path = self.admit(given)?;
        if fs::symlink_metadata(&path).is_err() {
            return Ok((path, None));
        }
        if is_transcript(&path) {
            return Err(Failure::FileShielded { path: Quoted::new(given) });
        }
        let own = self.outputs.as_ref().and_then(|outputs| outputs.own(&path));
        Ok((path, Some(own.ok_or_else(|| Failure::FileExists { path: Quoted::new(given) })?)))
    }

    /// The name was free when the call began, but may have been taken since. A video, or what a script returned, cannot
    /// be had again, so it then goes to the output folder.
    pub fn save(&self, given: &str, content: &[u8], mode: Mode) -> Result<PathBuf, Failure> {
        match self.write(given, content, mode) {
            Err(Failure::FileExists { path }) => {
                let name = Path::new(given).file_name().unwrap_or_default().to_string_lossy();
                Err(match self.write(&self.dated(&name), content, mode) {
                    Ok(instead) => Failure::SavedElsewhere { path, instead: instead.path.display().to_string() },
                    Err(other) => {
                        let problem = format!("is not Tabhand's to replace, and {other}");
                        Failure::File { path, problem: problem.trim_end_matches('.').into() }
                    }
                })
            }
            written => written.map(|written| written.path),
        }
    }

    fn write(&self, given: &str, content: &[u8], mode: Mode) -> Result<Written, Failure> {
        let (path, old) = self.admit_for_saving(given)?;
        self.recorded(given, Written::create(&path, content, mode, old.as_ref()))
    }

    /// Begins a transcript in the output folder.
    pub fn begin_transcript(&self, content: &[u8]) -> Result<Written, Failure> {
        let seconds = chrono::Utc::now().timestamp();
        let name = format!("{TRANSCRIPT}{seconds}-{:.4}.md", uuid::Uuid::new_v4().simple().to_string());
        self.write(&self.output(&name), content, Mode::Private)
    }

    /// Adds to a file that is still as Tabhand left it.
    pub fn extend(&self, file: &Written, content: &[u8]) -> Result<Written, Failure> {
        self.recorded(&file.path.to_string_lossy(), file.extend(content))
    }

    fn recorded(&self, given: &str, written: Result<Written, WriteError>) -> Result<Written, Failure> {
        let written = written.map_err(|error| match error {
            WriteError::NotOurs => Failure::FileExists { path: Quoted::new(given) },
            WriteError::Io(error) => failure(given, "cannot be written", &error),
        })?;
        if let Some(Err(error)) = self.outputs.as_ref().map(|outputs| outputs.record(&written)) {
            tracing::warn!(%error, "cannot keep the list of outputs");
        }
        Ok(written)
    }
}

/// A transcript is the person's record of what an agent did, so no agent replaces one.
fn is_transcript(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let middle = name.strip_prefix(TRANSCRIPT).and_then(|rest| rest.strip_suffix(".md")?.split_once('-'));
    middle.is_some_and(|(seconds, id)| seconds.len() >= 10 && seconds.parse::<u64>().is_ok() && id.len() == 4)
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
