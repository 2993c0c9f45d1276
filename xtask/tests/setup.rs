//! `cargo xtask setup` on a machine that has no browser, where every program is a stand-in.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

/// A terminal on which this was typed: the keyboard's end, and the program's.
fn terminal(typed: &str) -> (File, File) {
    let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
    let input = File::open(ptsname(&keyboard, Vec::new()).unwrap().to_str().unwrap()).unwrap();
    let mut keyboard = File::from(keyboard);
    keyboard.write_all(typed.as_bytes()).unwrap();
    (keyboard, input)
}

#[test]
fn packages_are_installed_only_for_root_in_ci_or_after_a_yes() {
    let folder = tempfile::tempdir().unwrap();
    let (note, ran) = (r#"echo "$@" >> "$PATH/ran""#, folder.path().join("ran"));
    for (name, script) in
        [("rustc", "echo /"), ("id", "echo $USER_ID"), ("apt-get", note), ("sudo", note), ("env", note)]
    {
        fs::write(folder.path().join(name), format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    for (user, ci, typed, installs) in [
        ("1000", "", None, false),
        ("1000", "false", None, false),
        ("1000", "", Some("\n"), false),
        ("1000", "", Some("y\n"), true),
        ("1000", "true", None, true),
        ("0", "", None, true),
    ] {
        fs::write(&ran, "").unwrap();
        let (_keyboard, input) = typed.map(terminal).unzip();
        let mut setup = Command::new(env!("CARGO_BIN_EXE_xtask"));
        setup.arg("setup").env_clear().env("PATH", folder.path()).env("USER_ID", user).env("CI", ci);
        let output = setup.stdin(input.map_or(Stdio::null(), Stdio::from)).output().unwrap();
        let (said, ran) = (String::from_utf8(output.stderr).unwrap(), fs::read_to_string(&ran).unwrap());
        assert_eq!((output.status.success(), !ran.is_empty()), (installs, installs), "{user} {ci} {typed:?}: {said}");
        assert_eq!(ran.contains("install --yes --no-install-recommends chromium"), installs, "{ran}");
        assert_eq!(said.contains("[y/N]"), typed.is_some(), "{said}");
        assert!(installs || said.contains("`sudo apt-get install chromium` does that"), "{said}");
    }
}
