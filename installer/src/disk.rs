//! Writing files so that nobody ever sees half of one.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;

/// Begins the name of a file that is being written, or of a program that was moved out of the way.
const TEMPORARY: &str = ".tabhand";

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

pub(crate) fn holds(path: &Path, content: &[u8]) -> bool {
    path.metadata().is_ok_and(|found| found.len() == content.len() as u64)
        && fs::read(path).is_ok_and(|found| found == content)
}

/// Writes a file unless it has this content already.
pub(crate) fn update(path: &Path, content: &[u8]) -> Result<(), Error> {
    if holds(path, content) {
        return Ok(());
    }
    write(path, content, Mode::Data).map_err(|source| Error::Write { path: path.into(), source })
}

/// Replaces a file that is the user's own. It keeps its mode, and a link to it stays a link.
pub(crate) fn rewrite(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = if path.is_symlink() { path.canonicalize()? } else { path.into() };
    let file = beside(&path, content, Mode::Private)?;
    if let Ok(found) = path.metadata() {
        file.as_file().set_permissions(found.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Whether `copy` is `program` byte for byte, and may be run.
pub(crate) fn is_copy_of(program: &Path, copy: &Path) -> bool {
    #[cfg(unix)]
    if !copy.metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::mode(&found) & 0o100 != 0) {
        return false;
    }
    let length = |path: &Path| path.metadata().ok().map(|found| found.len());
    length(program) == length(copy) && fs::read(program).is_ok_and(|bytes| holds(copy, &bytes))
}

/// Copies a program over one that may be running.
pub(crate) fn copy_program(program: &Path, path: &Path) -> io::Result<()> {
    replace_running(path, beside(path, File::open(program)?, Mode::Program)?, |new, path| new.persist(path).map(drop))
}

/// Windows lets a running program be renamed, but neither replaced nor removed.
fn replace_running(
    path: &Path,
    new: NamedTempFile,
    put: impl Fn(NamedTempFile, &Path) -> Result<(), tempfile::PersistError>,
) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    if let Err(refused) = put(new, path) {
        let aside = move_aside(path, folder).map_err(|_| refused.error)?;
        put(refused.file, path).inspect_err(|_| drop(fs::rename(aside, path)))?;
    }
    remove_leftovers(folder);
    Ok(())
}

fn move_aside(path: &Path, folder: &Path) -> io::Result<PathBuf> {
    let aside = tempfile::Builder::new().prefix(TEMPORARY).suffix(".old").tempfile_in(folder)?.into_temp_path();
    fs::rename(path, &aside)?;
    Ok(aside.keep()?)
}

/// Those that still run stay until the next time.
fn remove_leftovers(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(TEMPORARY)) {
        let _ = fs::remove_file(entry.path());
    }
}

/// Removes a program. One that runs on Windows goes to the folder for temporary files instead.
pub(crate) fn remove_program(path: &Path) -> io::Result<()> {
    path.parent().inspect(|folder| remove_leftovers(folder));
    fs::remove_file(path).or_else(|error| move_aside(path, &std::env::temp_dir()).map(drop).map_err(|_| error))
}

/// Makes a folder, and those above it, that only this user may enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_cannot_be_overwritten_is_moved_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tabhand.exe");
        fs::write(&path, "old").unwrap();
        let new = beside(&path, &b"new"[..], Mode::Program).unwrap();
        replace_running(&path, new, |new, path| new.persist_noclobber(path).map(drop)).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
