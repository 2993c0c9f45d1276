//! Output and log folders that are full or read-only.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tabhand_protocol::{PROTOCOL, VERSION};
use tabhand_tests::{Agent, AgentOptions, Home, json};

use crate::wire::{MockRelay, answer, picture};

/// A server that this shell script starts, with its stderr kept in the user's folder.
fn started_by(script: &str) -> AgentOptions {
    let script = format!("{script} \"$@\" 2>>\"$HOME/stderr\"");
    Agent::options().under(&["/bin/sh", "-c", &script, "sh"]).flags("--save-session --output-dir out")
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

#[test]
fn a_full_disk_is_named_and_leaves_no_half_of_anything() {
    // No file may grow past 16 blocks, which are 8 or 16 KiB. Ignoring the signal makes that an error of the write.
    let (home, full) = (Home::default(), started_by("trap '' XFSZ; ulimit -f 16; exec"));
    let (relay, log) = (MockRelay::start(&home), home.root().join("logs/server.log"));
    let filled = std::process::Command::new("/bin/sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 16; head -c 20000 /dev/zero 2>/dev/null >\"$0\""])
        .arg(home.user().join("probe"))
        .status();
    assert!(!filled.unwrap().success());
    let nearly_full = vec![b'\n'; home.user().join("probe").metadata().unwrap().len() as usize - 10];
    fs::create_dir(log.parent().unwrap()).unwrap();
    fs::write(&log, &nearly_full).unwrap();

    let agent = full.start(&home);
    let (out, saved) = (agent.folder().join("out"), json!({ "filename": "out/page.png" }));
    let call = agent.begin("take_screenshot", saved.clone());
    let mut link = relay.welcome(PROTOCOL, VERSION);
    answer(&mut link, Ok(picture(300)));
    call.ok();
    let before = files(&out);
    let call = agent.begin("take_screenshot", saved);
    answer(&mut link, Ok(picture(30_000)));
    call.reply().fails("file-error").has_all(&["out/page.png", "cannot be written", "File too large"]);
    assert_eq!((files(&out), fs::read(&before[0]).unwrap().len()), (before.clone(), 300));

    let transcript = fs::read(&before[1]).unwrap();
    let call = agent.begin("take_screenshot", json!({ "element": "x".repeat(20_000) }));
    answer(&mut link, Ok(picture(3)));
    call.ok();
    assert!(fs::read(&before[1]).unwrap() == transcript && fs::read(&log).unwrap() == nearly_full);
    let said = fs::read_to_string(home.user().join("stderr")).unwrap();
    assert_eq!(said.matches(&format!("cannot write the log {}: File too large", log.display())).count(), 1, "{said}");
    assert!(said.contains("cannot write the transcript"), "{said}");
}

#[test]
fn a_read_only_folder_is_named_and_stops_nothing_else() {
    let home = Home::default();
    // Root keeps to modes only without this capability.
    let is_root = home.user().metadata().unwrap().uid() == 0;
    let options =
        started_by(if is_root { "exec setpriv --bounding-set=-dac_override --inh-caps=-all" } else { "exec" });
    let read_only = |folder: PathBuf| {
        fs::create_dir(&folder).unwrap();
        fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();
        folder
    };
    let (relay, logs) = (MockRelay::start(&home), read_only(home.root().join("logs")));
    let agent = options.start(&home);
    let out = read_only(agent.folder().join("out"));

    let call = agent.begin("take_screenshot", json!({ "filename": "out/page.png" }));
    let mut link = relay.welcome(PROTOCOL, VERSION);
    answer(&mut link, Ok(picture(300)));
    call.reply().fails("file-error").has_all(&["out/page.png", "cannot be written", "Permission denied"]);
    let call = agent.begin("take_screenshot", json!({ "filename": "page.png" }));
    answer(&mut link, Ok(picture(300)));
    call.ok();
    assert_eq!((files(&out).len(), files(&logs).len()), (0, 0));
    let said = fs::read_to_string(home.user().join("stderr")).unwrap();
    assert_eq!(said.matches("server.log: Permission denied").count(), 1, "{said}");
}
