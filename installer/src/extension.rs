//! The embedded extension.

use std::path::Path;

use serde_json::Value;
use tabhand_protocol::VERSION;

use crate::machine::within;
use crate::{Error, Home, disk};

/// The id that browsers derive from the manifest's public key, wherever the extension is unpacked.
pub const EXTENSION_ID: &str = "pencjjfmdcjbhfeampmpaagpipgcmjeb";

const PUBLIC_KEY: &str = include_str!("../../manifest/public-key.txt");

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Writes the extension into its folder in the home.
pub fn unpack(home: &Home) -> Result<(), Error> {
    disk::create_private_folder(home.root()).map_err(|source| Error::Write { path: home.root().into(), source })?;
    unpack_into(&home.extension())
}

/// Writes the extension into any folder, leaving alone the files that are up to date.
pub fn unpack_into(folder: &Path) -> Result<(), Error> {
    let values = [("version", VERSION.into()), ("key", PUBLIC_KEY.trim().into())];
    let manifest = fill(include_str!("../../manifest/extension.json"), &values);
    // The manifest goes last, so that a folder which has one is complete.
    for (name, content) in FILES.iter().copied().chain([("manifest.json", manifest.as_bytes())]) {
        disk::update(&within(folder, name), content)?;
    }
    Ok(())
}

/// Replaces each `"{{name}}"` in a JSON template with its value.
pub(crate) fn fill(template: &str, values: &[(&str, Value)]) -> String {
    values.iter().fold(template.to_owned(), |text, (name, value)| {
        text.replace(&format!("\"{{{{{name}}}}}\""), &value.to_string())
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
}
