//! What a browser's profiles have saved about the extension.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{disk, text};

/// The extension in one profile.
pub struct Loaded {
    pub profile: String,
    pub id: String,
    pub is_enabled: bool,
    /// Where it was loaded from, if it is unpacked.
    pub folder: Option<PathBuf>,
}

impl Loaded {
    pub fn is_lost(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| !folder.is_dir())
    }
}

/// Finds it under one of the `ids`, or by name under the id that a store gave it.
pub fn find(user_data: &Path, ids: &[&str]) -> Vec<Loaded> {
    let mut profiles = disk::entries(user_data);
    // Opera's first profile is the folder itself.
    profiles.push(user_data.into());
    profiles.iter().flat_map(|profile| in_profile(profile, ids)).collect()
}

fn in_profile(profile: &Path, ids: &[&str]) -> Vec<Loaded> {
    let mut found: Vec<Loaded> = Vec::new();
    // Windows and macOS keep extensions in the first, and Linux in the second.
    for file in ["Secure Preferences", "Preferences"] {
        let Ok(Some(bytes)) = text::read(&profile.join(file)) else { continue };
        let saved: Value = tabhand_protocol::json::parse(&String::from_utf8_lossy(&bytes)).unwrap_or_default();
        for (id, entry) in saved["extensions"]["settings"].as_object().into_iter().flatten() {
            let is_id = crate::extension_id(id).is_ok();
            let is_ours = ids.contains(&id.as_str()) || is_id && entry["manifest"]["name"] == "Tabhand";
            // An entry with no path is what removing an extension leaves.
            let Some(path) = entry["path"].as_str().map(PathBuf::from).filter(|_| is_ours) else { continue };
            // The reasons were a bit mask beside a `state`, and are now a list.
            let reasons = &entry["disable_reasons"];
            let has_reason = reasons.as_array().is_some_and(|list| !list.is_empty()) || reasons.as_u64() > Some(0);
            if found.iter().all(|earlier| earlier.id != *id) {
                found.push(Loaded {
                    profile: profile.file_name().unwrap_or_default().to_string_lossy().into(),
                    id: id.clone(),
                    is_enabled: !has_reason && entry["state"] != 0,
                    folder: path.is_absolute().then_some(path),
                });
            }
        }
    }
    found
}
