//! Writing files so that nobody ever sees half of one, and other small steps on the disk.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

/// Begins the name of a file that is being written, or of a program that was moved out of the way.
pub const TEMPORARY: &str = ".tabhand";

/// Who may use a file, where the system has modes. The umask still applies.
#[derive(Debug, Clone, Copy)]
pub enum Mode {
    Data = 0o666,
    Private = 0o600,
    Program = 0o777,
}

/// Replaces `path` with `content` in one step, and makes its folder if need be.
pub fn write(path: &Path, content: impl Read, mode: Mode) -> io::Result<()> {
    beside(path, content, mode)?.persist(path)?;
    Ok(())
}

/// Adds to a file that only its owner may read. What does not fit whole is taken out again.
pub fn append(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, Mode::Private as u32);
    let mut file = options.create(true).append(true).open(path)?;
    let before = file.metadata()?;
    file.write_all(content).inspect_err(|_| {
        let _ = match before.len() {
            0 if before.is_file() => fs::remove_file(path),
            // On Windows a file that is open for appending cannot be cut.
            length => File::options().write(true).open(path).and_then(|file| file.set_len(length)),
        };
    })
}

/// A new file with this content in the folder of `path`, under a name of its own.
pub fn beside(path: &Path, mut content: impl Read, mode: Mode) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode as u32));
    #[cfg(not(unix))]
    let _ = mode;
    let mut file = builder.prefix(TEMPORARY).tempfile_in(folder)?;
    io::copy(&mut content, file.as_file_mut())?;
    Ok(file)
}

/// Makes a folder, and those above it, that only this user may enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// What a folder holds, sorted. Nothing, if it cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A lock between processes, which lasts until the file is closed or its holder dies. `None` while another holds it.
pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
    path.parent().map(fs::create_dir_all).transpose()?;
    // On Windows a file that is open only for appending cannot be locked.
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        locked => Ok(locked.map(|()| Some(file))?),
    }
}

pub fn is_older(path: &Path, than: Duration) -> bool {
    fs::symlink_metadata(path).ok().and_then(|found| found.modified().ok()?.elapsed().ok()) > Some(than)
}
