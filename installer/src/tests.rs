//! Installing and uninstalling on each system, whichever one runs the tests.

pub mod machine;

use std::fs;
use std::path::{Path, PathBuf};

use crate::machine::within;
use crate::receipt::Receipt;
use crate::*;

pub fn install(home: &Home, machine: &Machine, browsers: Choice, clients: &[&'static Client]) -> Report {
    let program = machine.root.join("download");
    disk::write(&program, &b"program"[..], disk::Mode::Program).unwrap();
    let install = Install { program, browsers, clients: clients.into(), extension_ids: Vec::new(), dry_run: false };
    let (report, _) = install.run(home, machine).unwrap();
    assert!(report.failures.is_empty(), "{:?}", report.failures);
    report
}

fn uninstall(home: &Home, machine: &Machine) -> Report {
    Uninstall { purge: false, dry_run: false }.run(home, machine).unwrap()
}

fn tree(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| tree(&path).into_iter().chain([path])).collect()
}

/// A user who has run these browsers.
fn user_of(root: &Path, system: System, browsers: &[&str]) -> (Home, Machine) {
    let machine = Machine::inside(root, system);
    for name in browsers {
        let data = Browser::named(name).unwrap().data_folder(&machine).unwrap();
        disk::update(&data.join("Local State"), b"{}").unwrap();
    }
    (Home::at(machine.user.join(".tabhand")), machine)
}

#[test]
fn each_system_is_left_as_it_was_found() {
    for system in [System::Linux, System::MacOs, System::Windows] {
        let root = tempfile::tempdir().unwrap();
        let (home, machine) = user_of(root.path(), system, &["edge", "brave", "opera"]);
        let (before, clients) = (tree(&machine.user), CLIENTS.iter().collect::<Vec<_>>());
        let report = install(&home, &machine, Choice::Present, &clients);

        let places = Receipt::read(&home).unwrap().places;
        assert_eq!(places.len(), 3, "{system:?}");
        let hosts: Vec<_> = places.iter().flat_map(|place| &place.hosts).collect();
        for registration in &hosts {
            host::read_usable(&home, &machine, registration).unwrap();
            assert_eq!(matches!(registration, Registration::Key(_)), system == System::Windows);
            assert_eq!(report.changes.iter().filter(|change| change.target == registration.to_string()).count(), 1);
        }
        let again = install(&home, &machine, Choice::Present, &clients);
        assert!(again.changes.is_empty(), "{system:?}: {:?}", again.changes);

        uninstall(&home, &machine);
        assert_eq!(tree(&machine.user), before, "{system:?}");
        assert!(hosts.iter().all(|host| host.manifest_path(&machine).is_none_or(|path| !path.exists())));
    }
}

#[test]
fn a_registration_that_another_home_took_over_stays() {
    for system in [System::Linux, System::Windows] {
        let root = tempfile::tempdir().unwrap();
        let (first, machine) = user_of(root.path(), system, &["chrome"]);
        let second = Home::at(root.path().join("second"));
        for home in [&first, &second] {
            install(home, &machine, Choice::Present, &[]);
        }
        assert!(uninstall(&first, &machine).notes.concat().contains("another installation"));
        let place = Browser::named("chrome").unwrap().usual_place(&machine).unwrap();
        host::read_usable(&second, &machine, &place.hosts[0]).unwrap();
    }
}

#[test]
fn a_lost_receipt_is_named_and_installing_again_mends_it() {
    let root = tempfile::tempdir().unwrap();
    let (home, machine) = user_of(root.path(), System::Linux, &["chromium", "opera"]);
    install(&home, &machine, Choice::Present, &[]);
    fs::remove_file(home.receipt()).unwrap();
    assert!(uninstall(&home, &machine).notes.concat().contains("installed.json is missing"));
    install(&home, &machine, Choice::Present, &[]);
    uninstall(&home, &machine);
    assert!(tree(&machine.user).iter().all(|path| !path.to_str().unwrap().contains("dev.tabhand")));
    assert!(!home.root().exists());
}

#[test]
fn a_home_that_is_somebody_elses_folder_loses_nothing() {
    let root = tempfile::tempdir().unwrap();
    let (home, machine) = user_of(root.path(), System::Linux, &["chrome"]);
    for file in [
        "extension/manifest.json",
        "notes.txt",
        "logs/web.log",
        "backups/photos.zip",
        "run/20250101.sh",
        "profiles/me/cv",
        "outputs/a.json",
    ] {
        disk::update(&within(home.root(), file), b"{}").unwrap();
    }
    let before = tree(&machine.user);
    let (clients, extension_ids) = Default::default();
    let refused = Install { program: "none".into(), browsers: Choice::Present, clients, extension_ids, dry_run: false };
    assert!(matches!(refused.run(&home, &machine), Err(Error::Foreign(_))));
    for own in ["logs/server.log.1", "backups/codex-0123456789abcdef.toml", "profiles/named/work/Cookies"] {
        disk::update(&within(home.root(), own), b"{}").unwrap();
    }
    Uninstall { purge: true, dry_run: false }.run(&home, &machine).unwrap();
    assert_eq!(tree(&machine.user), before);
}

#[test]
fn the_first_format_opens_whole() {
    let sample = serde_json::json!({
        "version": 1,
        "extensionIds": ["aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"],
        "places": [
            { "browser": "edge", "data": "/d", "hosts": [{ "file": "/f" }], "sandbox": { "flatpak": "com.microsoft.Edge" } },
            { "browser": null, "data": "/e", "hosts": [{ "key": "Software\\K" }], "sandbox": "snap" },
        ],
        "clients": [{ "client": "codex", "path": "/c", "backup": "/b", "written": "00", "addedEntry": true, "addedKey": false }],
        "folders": ["/g"],
    });
    let root = tempfile::tempdir().unwrap();
    let home = Home::at(root.path().into());
    disk::update(&home.receipt(), sample.to_string().as_bytes()).unwrap();
    assert_eq!(serde_json::to_value(Receipt::read(&home).unwrap()).unwrap(), sample);
    disk::update(&home.receipt(), br#"{ "version": 2, "places": 0 }"#).unwrap();
    assert!(matches!(Receipt::read(&home), Err(Error::NewerReceipt(_))));
}
