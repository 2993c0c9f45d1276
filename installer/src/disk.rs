//! Bringing files and programs up to date, also while they are in use.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use tabhand_home::disk::{Mode, create_private_folder, entries, write};
use tabhand_home::disk::{TEMPORARY, beside};
use tempfile::NamedTempFile;

use crate::{Error, unwritable};

pub(crate) fn holds(path: &Path, content: &[u8]) -> bool {
    path.metadata().is_ok_and(|found| found.len() == content.len() as u64)
        && fs::read(path).is_ok_and(|found| found == content)
}

/// Writes a file unless it has this content already.
pub(crate) fn update(path: &Path, content: &[u8]) -> Result<(), Error> {
    if holds(path, content) {
        return Ok(());
    }
    write(path, content, Mode::Data).map_err(unwritable(path))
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
