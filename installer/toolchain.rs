//! Finds a Rust compiler that can build for another target. Shared by the installer's build script and `xtask`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const WASM: &str = "wasm32-unknown-unknown";

/// When this variable is set, the installer embeds no worker. That is for linting, whose product nobody runs.
pub const LINT_ONLY: &str = "TABHAND_LINT_ONLY";

/// Where `cargo xtask setup` keeps a second toolchain when the first cannot get a target.
pub fn cached_prefix() -> Option<PathBuf> {
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" };
    let cache = env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    Some(cache.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("tabhand").join("toolchain"))
}

/// The current compiler if it has the target, else the cached one if that has it.
pub fn rustc_for(target: &str) -> Option<PathBuf> {
    let current = PathBuf::from(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    let cached = cached_prefix().into_iter().flat_map(|prefix| ["bin", "Library/bin"].map(|bin| prefix.join(bin)));
    [current].into_iter().chain(cached.map(|bin| bin.join("rustc"))).find(|rustc| has_target(rustc, target))
}

fn has_target(rustc: &Path, target: &str) -> bool {
    let output = Command::new(rustc).args(["--print", "target-libdir", "--target", target]).output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}
