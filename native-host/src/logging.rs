//! Logs to stderr and to a capped file. Log tool names, codes and times: never arguments, URLs or page content.

use std::sync::Mutex;
use std::{env, fs, io};

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tabhand_installer::{Home, disk};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

/// A log is moved aside at this size, and one older file is kept.
const FILE_BYTES: usize = 1 << 20;

pub fn start(home: &Home, role: &str) {
    let path = home.logs().join(format!("{role}.log"));
    // `FileRotate` panics on a folder that it cannot make, and is silent about a file that it cannot open.
    let writable = disk::create_private_folder(&home.logs())
        .and_then(|()| fs::OpenOptions::new().create(true).append(true).open(&path));
    let file = writable.is_ok().then(|| {
        let limit = ContentLimit::BytesSurpassed(FILE_BYTES);
        fmt::layer().with_writer(Mutex::new(FileRotate::new(
            &path,
            AppendCount::new(1),
            limit,
            Compression::None,
            None,
        )))
    });
    let level = env::var("TABHAND_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::INFO);
    tracing_subscriber::registry()
        // Only our own lines: `rmcp` logs whole requests and replies.
        .with(Targets::new().with_target("tabhand", level))
        .with(fmt::layer().with_writer(io::stderr))
        .with(file)
        .init();
    if let Err(error) = writable {
        tracing::warn!(%error, path = %path.display(), "cannot write the log file");
    }
}
