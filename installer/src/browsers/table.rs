//! Every browser that Tabhand knows, and where each system keeps it.

use super::{Browser, Family, Linux, MacOs, Policies, Windows, WindowsData};

pub(super) const CHROME_KEY: &str = r"Google\Chrome";

const CHROME: Family = Family {
    scheme: "chrome",
    key: CHROME_KEY,
    policies: Policies { linux: "etc/opt/chrome", macos: "com.google.Chrome", windows: CHROME_KEY },
};
const CHROME_FOR_TESTING: Family = Family {
    policies: Policies {
        linux: "etc/opt/chrome_for_testing",
        macos: "com.google.chrome.for.testing",
        windows: r"Google\Chrome for Testing",
    },
    ..CHROME
};
const CHROMIUM: Family = Family {
    scheme: "chrome",
    key: "Chromium",
    policies: Policies { linux: "etc/chromium", macos: "org.chromium.Chromium", windows: "Chromium" },
};
const EDGE: Family = Family {
    scheme: "edge",
    key: r"Microsoft\Edge",
    policies: Policies { linux: "etc/opt/edge", macos: "com.microsoft.Edge", windows: r"Microsoft\Edge" },
};
const BRAVE: Family = Family {
    scheme: "brave",
    key: CHROME_KEY,
    policies: Policies { linux: "etc/brave", macos: "com.brave.Browser", windows: r"BraveSoftware\Brave" },
};
const VIVALDI: Family = Family {
    scheme: "vivaldi",
    key: CHROME_KEY,
    policies: Policies { linux: "etc/vivaldi", macos: "com.vivaldi.Vivaldi", windows: "Vivaldi" },
};
const OPERA: Family = Family { scheme: "opera", key: CHROME_KEY, ..CHROMIUM };

const fn linux(data: &'static str, programs: &'static [&'static str]) -> Linux {
    Linux { data, programs, hosts_in: None, snap: None, flatpak: None }
}

const fn macos(data: &'static str, app: &'static str) -> MacOs {
    MacOs { data, app, hosts_also_in: None }
}

/// It also looks for native hosts in Chrome's folder.
const fn macos_with_chrome(data: &'static str, app: &'static str) -> MacOs {
    MacOs { hosts_also_in: Some("Google/Chrome"), ..macos(data, app) }
}

const fn opera_on_linux(data: &'static str, programs: &'static [&'static str]) -> Linux {
    Linux { hosts_in: Some("google-chrome"), ..linux(data, programs) }
}

const fn windows(folder: &'static str, program: &'static str) -> Windows {
    Windows { data: WindowsData::Local(folder), folder, application: "Application", program }
}

const fn opera_on_windows(data: &'static str, folder: &'static str) -> Windows {
    Windows { data: WindowsData::Roaming(data), folder, application: "", program: "opera.exe" }
}

/// Stable channels come before their previews.
#[rustfmt::skip]
pub static BROWSERS: &[Browser] = &[
    Browser {
        name: "chrome", title: "Chrome", family: &CHROME,
        linux: Some(Linux {
            flatpak: Some("com.google.Chrome"),
            ..linux("google-chrome", &["google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome"])
        }),
        macos: Some(macos("Google/Chrome", "Google Chrome")),
        windows: Some(windows("Google/Chrome", "chrome.exe")),
    },
    Browser {
        name: "chrome-beta", title: "Chrome Beta", family: &CHROME,
        linux: Some(linux("google-chrome-beta", &["google-chrome-beta", "/opt/google/chrome-beta/chrome"])),
        macos: Some(macos("Google/Chrome Beta", "Google Chrome Beta")),
        windows: Some(windows("Google/Chrome Beta", "chrome.exe")),
    },
    Browser {
        name: "chrome-dev", title: "Chrome Dev", family: &CHROME,
        linux: Some(Linux {
            flatpak: Some("com.google.ChromeDev"),
            ..linux("google-chrome-unstable", &["google-chrome-unstable", "/opt/google/chrome-unstable/chrome"])
        }),
        macos: Some(macos("Google/Chrome Dev", "Google Chrome Dev")),
        windows: Some(windows("Google/Chrome Dev", "chrome.exe")),
    },
    Browser {
        name: "chrome-canary", title: "Chrome Canary", family: &CHROME,
        linux: Some(linux("google-chrome-canary", &["google-chrome-canary", "/opt/google/chrome-canary/chrome"])),
        macos: Some(macos("Google/Chrome Canary", "Google Chrome Canary")),
        windows: Some(windows("Google/Chrome SxS", "chrome.exe")),
    },
    Browser {
        name: "chrome-for-testing", title: "Chrome for Testing", family: &CHROME_FOR_TESTING,
        linux: Some(linux("google-chrome-for-testing", &[])),
        macos: Some(MacOs {
            hosts_also_in: Some("Google/ChromeForTesting"),
            ..macos("Google/Chrome for Testing", "Google Chrome for Testing")
        }),
        windows: Some(windows("Google/Chrome for Testing", "chrome.exe")),
    },
    Browser {
        name: "chromium", title: "Chromium", family: &CHROMIUM,
        linux: Some(Linux {
            snap: Some("chromium/common/chromium"), flatpak: Some("org.chromium.Chromium"),
            ..linux("chromium", &["chromium", "chromium-browser", "/usr/bin/chromium", "/usr/bin/chromium-browser"])
        }),
        macos: Some(macos("Chromium", "Chromium")),
        windows: Some(windows("Chromium", "chrome.exe")),
    },
    Browser {
        name: "edge", title: "Edge", family: &EDGE,
        linux: Some(Linux {
            flatpak: Some("com.microsoft.Edge"),
            ..linux("microsoft-edge", &["microsoft-edge", "microsoft-edge-stable", "/opt/microsoft/msedge/msedge"])
        }),
        macos: Some(macos("Microsoft Edge", "Microsoft Edge")),
        windows: Some(windows("Microsoft/Edge", "msedge.exe")),
    },
    Browser {
        name: "edge-beta", title: "Edge Beta", family: &EDGE,
        linux: Some(linux("microsoft-edge-beta", &["microsoft-edge-beta", "/opt/microsoft/msedge-beta/msedge"])),
        macos: Some(macos("Microsoft Edge Beta", "Microsoft Edge Beta")),
        windows: Some(windows("Microsoft/Edge Beta", "msedge.exe")),
    },
    Browser {
        name: "edge-dev", title: "Edge Dev", family: &EDGE,
        linux: Some(linux("microsoft-edge-dev", &["microsoft-edge-dev", "/opt/microsoft/msedge-dev/msedge"])),
        macos: Some(macos("Microsoft Edge Dev", "Microsoft Edge Dev")),
        windows: Some(windows("Microsoft/Edge Dev", "msedge.exe")),
    },
    Browser {
        name: "edge-canary", title: "Edge Canary", family: &EDGE,
        linux: None,
        macos: Some(macos("Microsoft Edge Canary", "Microsoft Edge Canary")),
        windows: Some(windows("Microsoft/Edge SxS", "msedge.exe")),
    },
    Browser {
        name: "brave", title: "Brave", family: &BRAVE,
        linux: Some(Linux {
            snap: Some("brave/current/.config/BraveSoftware/Brave-Browser"), flatpak: Some("com.brave.Browser"),
            ..linux("BraveSoftware/Brave-Browser", &["brave-browser", "brave", "/opt/brave.com/brave/brave"])
        }),
        macos: Some(macos_with_chrome("BraveSoftware/Brave-Browser", "Brave Browser")),
        windows: Some(windows("BraveSoftware/Brave-Browser", "brave.exe")),
    },
    Browser {
        name: "brave-beta", title: "Brave Beta", family: &BRAVE,
        linux: Some(linux("BraveSoftware/Brave-Browser-Beta", &["brave-browser-beta"])),
        macos: Some(macos_with_chrome("BraveSoftware/Brave-Browser-Beta", "Brave Browser Beta")),
        windows: Some(windows("BraveSoftware/Brave-Browser-Beta", "brave.exe")),
    },
    Browser {
        name: "brave-nightly", title: "Brave Nightly", family: &BRAVE,
        linux: Some(linux("BraveSoftware/Brave-Browser-Nightly", &["brave-browser-nightly"])),
        macos: Some(macos_with_chrome("BraveSoftware/Brave-Browser-Nightly", "Brave Browser Nightly")),
        windows: Some(windows("BraveSoftware/Brave-Browser-Nightly", "brave.exe")),
    },
    Browser {
        name: "vivaldi", title: "Vivaldi", family: &VIVALDI,
        linux: Some(Linux {
            snap: Some("vivaldi/current/.config/vivaldi"), flatpak: Some("com.vivaldi.Vivaldi"),
            ..linux("vivaldi", &["vivaldi", "vivaldi-stable", "/opt/vivaldi/vivaldi"])
        }),
        macos: Some(macos("Vivaldi", "Vivaldi")),
        windows: Some(windows("Vivaldi", "vivaldi.exe")),
    },
    Browser {
        name: "vivaldi-snapshot", title: "Vivaldi Snapshot", family: &VIVALDI,
        linux: Some(linux("vivaldi-snapshot", &["vivaldi-snapshot"])),
        macos: Some(macos("Vivaldi Snapshot", "Vivaldi Snapshot")),
        windows: None,
    },
    Browser {
        name: "opera", title: "Opera", family: &OPERA,
        linux: Some(Linux { flatpak: Some("com.opera.Opera"), ..opera_on_linux("opera", &["opera"]) }),
        macos: Some(macos_with_chrome("com.operasoftware.Opera", "Opera")),
        windows: Some(opera_on_windows("Opera Software/Opera Stable", "Programs/Opera")),
    },
    Browser {
        name: "opera-beta", title: "Opera Beta", family: &OPERA,
        linux: Some(opera_on_linux("opera-beta", &["opera-beta"])),
        macos: Some(macos_with_chrome("com.operasoftware.OperaNext", "Opera Beta")),
        windows: Some(opera_on_windows("Opera Software/Opera Next", "Programs/Opera beta")),
    },
    Browser {
        name: "opera-developer", title: "Opera Developer", family: &OPERA,
        linux: Some(opera_on_linux("opera-developer", &["opera-developer"])),
        macos: Some(macos_with_chrome("com.operasoftware.OperaDeveloper", "Opera Developer")),
        windows: Some(opera_on_windows("Opera Software/Opera Developer", "Programs/Opera developer")),
    },
    Browser {
        name: "opera-gx", title: "Opera GX", family: &OPERA,
        linux: None,
        macos: Some(macos_with_chrome("com.operasoftware.OperaGX", "Opera GX")),
        windows: Some(opera_on_windows("Opera Software/Opera GX Stable", "Programs/Opera GX")),
    },
];
