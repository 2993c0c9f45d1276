//! Builds Tabhand for use: on this computer, or as files to publish.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::run::{cargo, command, output, run};
use crate::toolchain::WASM;
use crate::{locate, setup};

fn target_folder() -> PathBuf {
    locate::build_folder().with_file_name("")
}

pub fn built(profile: &str) -> PathBuf {
    target_folder().join(profile).join(format!("tabhand{}", env::consts::EXE_SUFFIX))
}

pub fn install(arguments: &[&str]) -> Result<()> {
    setup::targets(&[WASM])?;
    run(cargo().args(["install", "--locked", "--path", "native-host", "--target-dir"]).arg(target_folder()))?;
    // Cargo's bin folder may not be on PATH, so this runs the file that was copied there.
    run(command(built("release")).current_dir(env::current_dir()?).arg("install").args(arguments))
}

pub fn dist(profile: &str) -> Result<()> {
    setup::targets(&[WASM])?;
    let release = (profile == "release").then_some("--release");
    run(cargo().args(["build", "--locked", "--package", "tabhand"]).args(release))?;
    let (program, dist) = (built(profile), target_folder().join("dist"));
    let _ = fs::remove_dir_all(&dist);

    // The stores get the very files that the binary holds.
    let home = target_folder().join("tmp").join("dist-home");
    let _ = fs::remove_dir_all(&home);
    let extension = output(command(&program).arg("extension-path").env("TABHAND_HOME", &home));
    let extension = extension.context("the binary did not unpack its extension")?;
    let target = output(command("rustc").args(["--print", "host-tuple"])).context("rustc did not name this system")?;
    let arguments = [program, extension.into(), target.into(), dist];
    run(cargo().args(["run", "--quiet", "--package", "tabhand-package", "--"]).args(arguments))
}
