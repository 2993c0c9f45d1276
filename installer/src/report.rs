//! What `install` and `uninstall` did, or with a dry run would do.

use std::fmt::Display;

use crate::Error;

#[derive(Debug, Default)]
pub struct Report {
    /// Each file, folder and registry key that changed, in order.
    pub changes: Vec<Change>,
    /// What the user should know.
    pub notes: Vec<String>,
    /// What could not be done. The rest was done all the same.
    pub failures: Vec<Error>,
}

#[derive(Debug)]
pub struct Change {
    pub is_removal: bool,
    pub target: String,
    /// What it is.
    pub purpose: String,
}

impl Report {
    pub(crate) fn wrote(&mut self, target: impl Display, purpose: impl Into<String>) {
        self.changes.push(Change { is_removal: false, target: target.to_string(), purpose: purpose.into() });
    }

    pub(crate) fn removed(&mut self, target: impl Display, purpose: impl Into<String>) {
        self.changes.push(Change { is_removal: true, target: target.to_string(), purpose: purpose.into() });
    }
}
