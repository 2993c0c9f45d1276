//! Playwright's storage-state file. It has a database's stores as a list, where the wire has that list's JSON text.

use std::path::Path;

use tabhand_protocol::StorageState;

use crate::base::textfile::{self, FileError};

pub fn read(path: &Path) -> Result<StorageState, FileError> {
    let mut state: StorageState = textfile::read_json(path)?;
    state.databases().for_each(|database| database.stores = database.stores.to_string().into());
    Ok(state)
}

/// Takes the values out of `state`: the sign-ins go to the file, and to no caller.
pub fn write(state: &mut StorageState) -> serde_json::Result<Vec<u8>> {
    let mut whole = state.clone();
    state.cookies.iter_mut().for_each(|cookie| cookie.value.clear());
    state.origins.iter_mut().for_each(|origin| origin.local_storage.clear());
    state.databases().for_each(|database| drop(database.stores.take()));
    for database in whole.databases() {
        database.stores = tabhand_protocol::json::parse(database.stores.as_str().unwrap_or_default())?;
    }
    // Indenting records would make the file several times as large, and too large to be read again.
    if state.databases().next().is_some() { serde_json::to_vec(&whole) } else { serde_json::to_vec_pretty(&whole) }
}
