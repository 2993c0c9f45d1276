//! Puts the embedded extension on disk and tells browsers where the native host is.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod browsers;
pub mod disk;
mod extension;
mod home;
mod host;
mod install;
mod machine;
mod registry;

use std::io;
use std::path::PathBuf;

pub use browsers::{BROWSERS, Browser, Place, Sandbox};
pub use extension::{EXTENSION_ID, unpack, unpack_into};
pub use home::Home;
pub use host::{Registration, register_host_in};
pub use install::{Choice, Plan};
pub use machine::{Machine, System};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot find this program's own file: {0}")]
    OwnPath(io::Error),
    #[error("cannot tell where your home folder is; set TABHAND_HOME")]
    NoHome,
    #[error("{} is not valid Unicode, which a browser's manifest needs", .0.display())]
    NotUnicode(PathBuf),
    #[error("no browser has been run by this user yet; start yours once, or pass --browser or --user-data-dir")]
    NoBrowser,
}
