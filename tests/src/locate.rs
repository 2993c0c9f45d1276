//! Finds the programs that the tests run. `xtask` shares this file.

use std::env;
use std::path::PathBuf;

/// A browser that takes `--load-extension`, which branded Chrome ignores.
pub fn chromium() -> Option<PathBuf> {
    let named = env::var_os("CHROME_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
    let mac_app =
        || Some(PathBuf::from("/Applications/Chromium.app/Contents/MacOS/Chromium")).filter(|app| app.exists());
    named.or_else(|| ["chromium", "chromium-browser", "microsoft-edge"].into_iter().find_map(on_path)).or_else(mac_app)
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&file)).find(|path| path.is_file())
}

/// The `target/<profile>` folder that the running program was built into.
pub fn build_folder() -> PathBuf {
    let program = env::current_exe().expect("cannot find the running program");
    let folder = program.ancestors().skip(1).find(|folder| !folder.ends_with("deps"));
    folder.expect("the running program is in no folder").to_owned()
}
