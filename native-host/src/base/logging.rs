//! Logs to stderr and to a capped file. Log tool names, codes and times: never arguments, URLs or page content.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::{env, fs};

use tabhand_home::{Home, disk};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

/// A log is moved aside at this size, and one older file is kept.
const FILE_BYTES: u64 = 1 << 20;

pub fn start(home: &Home, role: &str) {
    let file = LogFile { path: home.logs().join(format!("{role}.log")), is_failing: false };
    let level = env::var("TABHAND_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::INFO);
    tracing_subscriber::registry()
        // Only our own lines: `rmcp` logs whole requests and replies.
        .with(Targets::new().with_target("tabhand", level))
        .with(fmt::layer().with_writer(io::stderr))
        .with(fmt::layer().with_writer(Mutex::new(file)))
        .init();
}

/// All processes of a role share one file, and any of them may move it aside. So it is opened anew for each line.
struct LogFile {
    path: PathBuf,
    is_failing: bool,
}

impl LogFile {
    fn add(&self, line: &[u8]) -> io::Result<()> {
        match self.path.metadata() {
            Ok(found) if found.len() > FILE_BYTES => match fs::rename(&self.path, self.path.with_extension("log.1")) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            },
            Ok(_) => {}
            Err(_) => self.path.parent().map_or(Ok(()), disk::create_private_folder)?,
        }
        disk::append(&self.path, line)
    }
}

impl Write for LogFile {
    /// A log that cannot be written stops nothing. That is said once, until it works again.
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let added = self.add(line);
        if let (Err(error), false) = (&added, self.is_failing) {
            let _ = writeln!(io::stderr(), "tabhand: cannot write the log {}: {error}", self.path.display());
        }
        self.is_failing = added.is_err();
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn processes_that_share_a_log_keep_it_to_two_files() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("logs/server.log");
        let mut logs = [(); 3].map(|()| LogFile { path: path.clone(), is_failing: false });
        let line = vec![b'x'; FILE_BYTES as usize / 2 + 1];
        for turn in 0..9 {
            logs[turn % 3].add(&line).unwrap();
        }
        logs[0].write_all(b"last").unwrap();
        let sizes = [path.clone(), path.with_extension("log.1")].map(|file| file.metadata().unwrap().len() as usize);
        assert_eq!(sizes, [line.len() + 4, line.len() * 2]);
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 2);
    }
}
