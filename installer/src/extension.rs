//! The embedded extension and the two manifests.

use std::fs;
use std::path::Path;

use tabhand_protocol::{HOST_NAME, VERSION};

use crate::disk::{self, Mode};
use crate::{Error, Home};

/// The id that browsers derive from the manifest's public key, wherever the extension is unpacked.
pub const EXTENSION_ID: &str = "pencjjfmdcjbhfeampmpaagpipgcmjeb";

const PUBLIC_KEY: &str = include_str!("../../manifest/public-key.txt");

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Writes the extension into its folder, leaving alone the files that are up to date.
pub fn unpack(home: &Home) -> Result<(), Error> {
    disk::create_private_folder(home.root()).map_err(|source| Error::Write { path: home.root().into(), source })?;
    let manifest =
        fill(include_str!("../../manifest/extension.json"), &[("version", VERSION), ("key", PUBLIC_KEY.trim())]);
    // The manifest goes last, so that a folder which has one is complete.
    for (name, content) in FILES.iter().copied().chain([("manifest.json", manifest.as_bytes())]) {
        update(&home.extension().join(name), content)?;
    }
    Ok(())
}

pub(crate) fn host_manifest(program: &Path) -> Result<String, Error> {
    let path = program.to_str().ok_or_else(|| Error::NotUnicode(program.into()))?;
    let values = [("host", HOST_NAME), ("id", EXTENSION_ID), ("path", path)];
    Ok(fill(include_str!("../../manifest/native-host.json"), &values))
}

pub(crate) fn update(path: &Path, content: &[u8]) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|present| present == content) {
        return Ok(());
    }
    disk::write(path, content, Mode::Data).map_err(|source| Error::Write { path: path.into(), source })
}

/// Replaces each `{{name}}`, all of which stand inside JSON strings.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    values.iter().fold(template.to_owned(), |text, (name, value)| {
        let json = serde_json::Value::from(*value).to_string();
        text.replace(&format!("{{{{{name}}}}}"), &json[1..json.len() - 1])
    })
}

#[cfg(test)]
mod tests {
    use base64::Engine;
    use sha2::Digest;

    use super::*;

    #[test]
    fn the_id_is_the_one_that_the_key_gives() {
        let key = base64::engine::general_purpose::STANDARD.decode(PUBLIC_KEY.trim()).unwrap();
        let digest = sha2::Sha256::digest(key);
        let id: String =
            digest[..16].iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|n| char::from(b'a' + n)).collect();
        assert_eq!(id, EXTENSION_ID);
    }

    #[test]
    fn an_awkward_path_stays_one_json_string() {
        let path = "/home/山田 \"x\"\\y/bin/tabhand";
        let manifest: serde_json::Value = serde_json::from_str(&host_manifest(Path::new(path)).unwrap()).unwrap();
        assert_eq!(manifest["path"], path);
        assert_eq!(manifest["allowed_origins"][0], format!("chrome-extension://{EXTENSION_ID}/"));
    }
}
