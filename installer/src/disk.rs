//! Writing files so that nobody ever sees half of one.

use std::fs::{self, DirBuilder};
use std::io::{self, Read};
use std::path::Path;

use crate::Error;

/// Who may use a file, where the system has modes. The umask still applies.
#[derive(Debug, Clone, Copy)]
pub enum Mode {
    Data = 0o666,
    Program = 0o777,
}

/// Replaces `path` with `content` in one step, and makes its folder if need be.
pub fn write(path: &Path, mut content: impl Read, mode: Mode) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode as u32));
    #[cfg(not(unix))]
    let _ = mode;
    let mut file = builder.prefix(".tabhand").tempfile_in(folder)?;
    io::copy(&mut content, file.as_file_mut())?;
    file.persist(path)?;
    Ok(())
}

/// Writes a file unless it has this content already. True if it did.
pub(crate) fn update(path: &Path, content: &[u8]) -> Result<bool, Error> {
    if fs::read(path).is_ok_and(|present| present == content) {
        return Ok(false);
    }
    write(path, content, Mode::Data).map(|()| true).map_err(|source| Error::Write { path: path.into(), source })
}

/// Makes a folder, and those above it, that only this user may enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
