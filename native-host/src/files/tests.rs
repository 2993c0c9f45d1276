use super::*;

#[test]
fn nothing_leads_out_of_the_workspace() {
    let root = tempfile::tempdir().unwrap();
    let (inside, outside) = (root.path().join("in"), root.path().join("in-not"));
    for folder in [&inside, &outside] {
        fs::create_dir(folder).unwrap();
    }
    std::os::unix::fs::symlink(&outside, inside.join("link")).unwrap();
    let workspace = Workspace::named(&inside);

    for given in ["../in-not/a", "link/a", "new/../link/a", "new/../../a", outside.join("a").to_str().unwrap()] {
        assert_eq!(workspace.save(given, b"x", Mode::Data).unwrap_err().code(), "file-refused", "{given}");
    }
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 0);

    workspace.save("new/deep/../a.txt", b"x", Mode::Data).unwrap();
    assert_eq!(fs::read(inside.join("new/a.txt")).unwrap(), b"x");
    assert_eq!(workspace.upload("new/a.txt").unwrap().mime, "text/plain");
    assert_eq!(workspace.upload("new").unwrap_err().code(), "file-error");
    assert!(Workspace::named(&inside).unrestricted(true).save("link/a", b"x", Mode::Data).is_ok());
}

#[test]
fn what_guards_the_agent_is_out_of_its_reach() {
    let root = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("home", root.path().join("link")).unwrap();
    fs::create_dir(root.path().join("home")).unwrap();
    let workspace =
        Workspace::named(root.path()).unrestricted(true).shielding([root.path().join("home/bin")].into_iter());
    for given in ["home/bin/tabhand", "link/BIN/x", "any/tabhand-profile.json"] {
        assert_eq!(workspace.save(given, b"x", Mode::Data).unwrap_err().code(), "file-refused", "{given}");
    }
    assert!(workspace.save("home/binary", b"x", Mode::Data).is_ok());
}
