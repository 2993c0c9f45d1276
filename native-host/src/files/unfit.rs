//! The folders that are no project's, and so are not the workspace unless the person says so. Clients start servers in
//! them: Claude Desktop in `/`, and Cursor in the home folder.

use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    #[error("a home folder")]
    Home,
    #[error("above the home folder")]
    AboveHome,
    #[error("a drive's root")]
    DriveRoot,
    #[error("a system folder")]
    System,
}

/// Patterns are separated by spaces, and a `+` in one is a space. `*` is any one name. A final `**` is the folder and
/// all below it; without that, projects may lie below, as in `/usr/src/app` and `/var/www/shop`.
type Table = &'static [(Unfit, &'static str)];

const UNIX: Table = &[
    (Unfit::DriveRoot, "volumes/* media/*/* run/media/*/*"),
    (Unfit::Home, "root home/* users/* var/home/* usr/home/*"),
    (
        Unfit::System,
        "bin/** boot/** dev/** etc/** lib/** lib32/** lib64/** proc/** sbin/** snap/** sys/** nix/store/** \
         usr usr/bin/** usr/sbin/** usr/lib/** usr/lib64/** usr/libexec/** usr/include/** usr/share/** usr/src \
         usr/local usr/local/bin/** usr/local/sbin/** usr/local/etc/** usr/local/lib/** usr/local/share/** \
         var var/lib var/log/** var/spool/** var/cache/** var/db/** var/tmp run run/* run/user/** tmp opt srv \
         home users mnt media media/* run/media/* volumes applications/** library/** system/** \
         private private/etc/** private/tmp private/var private/var/db/** private/var/log/** private/var/root",
    ),
];

/// From a drive's root.
const WINDOWS: Table = &[
    (Unfit::Home, "users/*"),
    (
        Unfit::System,
        "users windows/** program+files/** program+files+(x86)/** programdata/** users/*/appdata users/*/appdata/* \
         users/*/appdata/*/* users/*/appdata/roaming/** users/*/appdata/local/programs/**",
    ),
];

/// Where programs keep their settings, and their keys, within the home folder.
const IN_HOME: &str = ".config .local .local/share .ssh/** .gnupg/** library library/application+support";

/// Why a folder is not taken as the workspace. Both paths are resolved.
pub fn unfit(folder: &Path, home: Option<&Path>) -> Option<Unfit> {
    if folder.parent().is_none() {
        return Some(Unfit::DriveRoot);
    }
    let folder = names(folder);
    if let Some(home) = home.map(names).filter(|home| !home.is_empty()) {
        match folder.strip_prefix(&*home) {
            Some([]) => return Some(Unfit::Home),
            Some(within) if matches(IN_HOME, within) => return Some(Unfit::System),
            // A service's home may lie in a system folder, with its projects in it.
            Some([first, ..]) if first != "appdata" => return None,
            None if home.starts_with(&folder) => return Some(Unfit::AboveHome),
            _ => {}
        }
    }
    let (table, names) = match &folder[..] {
        [drive, rest @ ..] if drive.len() == 2 && drive.ends_with(':') => (WINDOWS, rest),
        // Where WSL shows the drives of Windows.
        [mnt, drive, rest @ ..] if mnt == "mnt" && drive.len() == 1 => (WINDOWS, rest),
        all => (UNIX, all),
    };
    if names.is_empty() {
        return Some(Unfit::DriveRoot);
    }
    table.iter().find(|(_, patterns)| matches(patterns, names)).map(|(unfit, _)| *unfit)
}

/// In lower case, since Windows and macOS ignore it.
fn names(path: &Path) -> Vec<String> {
    let path = path.to_string_lossy().to_lowercase();
    path.split(['/', '\\']).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

fn matches(patterns: &str, names: &[String]) -> bool {
    patterns.split_whitespace().any(|pattern| {
        let (parts, is_tree) = pattern.strip_suffix("/**").map_or((pattern, false), |top| (top, true));
        let parts: Vec<_> = parts.split('/').collect();
        (names.len() == parts.len() || is_tree && names.len() > parts.len())
            && parts.iter().zip(names).all(|(part, name)| *part == "*" || part.replace('+', " ") == *name)
    })
}

#[cfg(test)]
mod tests {
    use super::Unfit::*;
    use super::*;

    fn check(home: &str, expected: Option<Unfit>, folders: &[&str]) {
        for folder in folders {
            assert_eq!(unfit(Path::new(folder), Some(Path::new(home))), expected, "{folder}");
        }
    }

    #[test]
    fn folders_that_are_no_projects_are_told_on_each_system() {
        let home = "/data/people/ann";
        check(home, Some(Home), &[home, "/root", "/home/bob", "/Users/bob", "/mnt/c/Users/Ann"]);
        check(home, Some(AboveHome), &["/data", "/data/people"]);
        check(home, Some(DriveRoot), &["/", "/Volumes/Backup", "/mnt/c", "/media/ann/stick"]);
        check(home, Some(System), &["/etc/ssh", "/usr", "/usr/bin", "/tmp", "/var", "/data/people/ann/.ssh"]);
        check(home, Some(System), &["/Applications/Claude.app/Contents", "/private/etc", "/mnt/c/WINDOWS/system32"]);
        let home = r"C:\Users\Ann";
        check(home, Some(Home), &[r"c:\users\ann", r"D:\Users\Bob"]);
        check(home, Some(AboveHome), &[r"C:\Users"]);
        check(home, Some(DriveRoot), &[r"D:\"]);
        check(home, Some(System), &[r"C:\Windows\System32", r"C:\Program Files (x86)\App"]);
        check(home, Some(System), &[r"C:\Users\Ann\AppData\Local\Programs\cursor"]);
    }

    #[test]
    fn projects_are_workspaces_wherever_people_keep_them() {
        let unix = ["/home/ann/shop", "/home/ann/.config/nvim", "/app", "/usr/src/app", "/var/www/shop", "/tmp/try"];
        check("/home/ann", None, &unix);
        check("/home/ann", None, &["/opt/shop", "/etcetera", "/Volumes/Work/shop", "/mnt/c/Users/Ann/shop"]);
        check("/var/spool/ci", None, &["/var/spool/ci/job", "/private/var/folders/ab/cd/T/try"]);
        check("/", None, &["/app"]);
        check(r"C:\Users\Ann", None, &[r"C:\Users\Ann\shop", r"D:\shop", r"C:\Users\Ann\AppData\Local\Temp\try"]);
    }
}
