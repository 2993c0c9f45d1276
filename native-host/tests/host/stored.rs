//! What release 0.2.0 stored still opens whole. The samples are as it wrote them, with `$HOME` for the user's folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tabhand_tests::{Agent, Home, HttpServer, Value, json};

use crate::files::{Linked, restored};
use crate::wire::{MockRelay, answer};

fn put(home: &Home, path: impl AsRef<Path>, sample: &str) -> PathBuf {
    let user = home.user().canonicalize().unwrap();
    let path = user.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, sample.replace("$HOME", user.to_str().unwrap())).unwrap();
    path
}

#[test]
fn its_list_of_what_was_installed_undoes_that() {
    let home = Home::named(".tabhand");
    put(&home, ".tabhand/installed.json", include_str!("stored-by-0.2.0/installed.json"));
    let program = put(&home, ".tabhand/bin/tabhand", "");
    let manifest = json!({ "name": "dev.tabhand.host", "path": program, "type": "stdio" }).to_string();
    let manifest = put(&home, ".config/chromium/NativeMessagingHosts/dev.tabhand.host.json", &manifest);
    let servers = json!({ "mcpServers": { "tabhand": { "command": program, "args": [] }, "other": {} } });
    let settings = put(&home, ".cursor/mcp.json", &servers.to_string());

    home.run(&["uninstall"]);
    assert!(!manifest.parent().unwrap().exists() && !program.exists());
    let left: Value = serde_json::from_slice(&fs::read(settings).unwrap()).unwrap();
    assert_eq!(left, json!({ "mcpServers": { "other": {} } }));
}

#[test]
fn the_outputs_that_it_listed_are_still_replaced_and_evicted() {
    let home = Home::default();
    let [first, second] = ["out/a.png", "out/deep/b.png"].map(|name| {
        let file = put(&home, name, "old");
        let written = SystemTime::UNIX_EPOCH + Duration::new(1_798_570_000, 123_456_789);
        fs::File::open(&file).unwrap().set_modified(written).unwrap();
        file
    });
    let list = concat!(
        r#"{"version":1,"files":[{"path":"$HOME/out/a.png","size":3,"modified":"#,
        r#"{"secs_since_epoch":1798570000,"nanos_since_epoch":123456789}},{"path":"$HOME/out/deep/b.png","size":3,"#,
        r#""modified":{"secs_since_epoch":1798570000,"nanos_since_epoch":123456789}}]}"#,
    );
    // A list is named by the FNV-1a hash of its folder.
    let out = first.parent().unwrap();
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = format!("{:016x}", out.to_str().unwrap().bytes().fold(0xcbf2_9ce4_8422_2325, step));
    put(&home, format!("tabhand/outputs/{hash:.12}.json"), list);

    let options = Agent::options().flags("--output-max-size 30").variable("TABHAND_OUTPUT_DIR", out);
    Linked::new(&home, &MockRelay::start(&home), options).save(&second, 30);
    assert_eq!((first.exists(), fs::read(second).unwrap().len()), (false, 30));
}

#[test]
fn a_profile_with_its_mark_may_be_launched() {
    let home = Home::default();
    let profile = put(&home, "profile/Local State", "{}").parent().unwrap().to_owned();
    let starts = || home.command().arg("--user-data-dir").arg(&profile).output().unwrap().status.success();
    assert!(!starts());
    put(&home, "profile/tabhand-profile.json", r#"{"version":1}"#);
    assert!(starts());
}

#[test]
fn its_http_token_still_lets_a_client_in() {
    let (home, token) = (Home::default(), "6f1d0c9a4b7e4d52a3c8e90f17b2d465c04e8a7d93f14b6e8d2a5c7091fe3b48");
    put(&home, "tabhand/http-token", &format!("{token}\n"));
    let (server, bearer) = (HttpServer::start(&home, ""), format!("Bearer {token}"));
    assert_eq!(server.send("POST /mcp", &[("Authorization", &bearer)], &HttpServer::initialize("a")).0, 200);
}

#[test]
fn its_config_file_sets_the_same_options() {
    let home = Home::default();
    let file = put(&home, "config.json", include_str!("stored-by-0.2.0/config.json"));
    let reply = Agent::options().variable("TABHAND_CONFIG", &file).start(&home).ok("get_config", json!({}));
    let from_file: Vec<_> = reply.text.lines().filter_map(|line| line.strip_suffix(" (config file)")).collect();
    let output_dir = format!("- --output-dir: {}", json!(file.with_file_name("out")));
    let expected = [
        r#"- --caps: ["config","network"]"#,
        "- --max-reply-chars: 20000",
        r#"- --snapshot-mode: "none""#,
        "- --snapshot-boxes: true",
        "- --timeout-action: 9000",
        "- --timeout-idle-tab: 0",
        r#"- --blocked-origins: ["*.ads.example"]"#,
        r#"- --secrets: {"PASSWORD":"<hidden>"}"#,
        "- --ignore-roots: true",
        &output_dir,
        r#"- --viewport-size: "800x600""#,
        r#"- browser.contextOptions.locale: "de-DE""#,
    ];
    assert_eq!(from_file, expected);
}

#[test]
fn its_storage_state_reaches_the_browser_whole() {
    let (home, sample) = (Home::default(), include_str!("stored-by-0.2.0/storage-state.json"));
    let options = Agent::options().flags("--caps storage");
    let Linked { agent, link } = &mut Linked::new(&home, &MockRelay::start(&home), options);
    agent.write("state.json", sample);
    let call = agent.begin("set_storage_state", json!({ "filename": "state.json" }));
    let sent = answer(link, Ok(restored(2, 1)));
    call.ok().lacks("Skipped");
    let state = &sent["steps"][0]["operation"]["browser_set_storage_state"]["state"];
    assert_eq!(*state, serde_json::from_str::<Value>(sample).unwrap());
}
