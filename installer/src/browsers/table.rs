//! Every browser that Tabhand knows, and where each system keeps it.

use super::{Browser, Family, Linux, MacOs, Policies};

pub(super) const CHROME_KEY: &str = r"Google\Chrome";

const CHROME: Family = Family {
    scheme: "chrome",
    exe: "chrome.exe",
    key: CHROME_KEY,
    hosts_in: None,
    hosts_also_in: None,
    policies: Policies { linux: "etc/opt/chrome", macos: "com.google.Chrome", windows: CHROME_KEY },
};
const CHROME_FOR_TESTING: Family = Family {
    hosts_also_in: Some("Google/ChromeForTesting"),
    policies: Policies {
        linux: "etc/opt/chrome_for_testing",
        macos: "com.google.chrome.for.testing",
        windows: r"Google\Chrome for Testing",
    },
    ..CHROME
};
const CHROMIUM: Family = Family {
    key: "Chromium",
    policies: Policies { linux: "etc/chromium", macos: "org.chromium.Chromium", windows: "Chromium" },
    ..CHROME
};
const EDGE: Family = Family {
    scheme: "edge",
    exe: "msedge.exe",
    key: r"Microsoft\Edge",
    policies: Policies { linux: "etc/opt/edge", macos: "com.microsoft.Edge", windows: r"Microsoft\Edge" },
    ..CHROME
};
const BRAVE: Family = Family {
    scheme: "brave",
    exe: "brave.exe",
    hosts_also_in: Some("Google/Chrome"),
    policies: Policies { linux: "etc/brave", macos: "com.brave.Browser", windows: r"BraveSoftware\Brave" },
    ..CHROME
};
const VIVALDI: Family = Family {
    scheme: "vivaldi",
    exe: "vivaldi.exe",
    policies: Policies { linux: "etc/vivaldi", macos: "com.vivaldi.Vivaldi", windows: "Vivaldi" },
    ..CHROME
};
const OPERA: Family =
    Family { scheme: "opera", exe: "opera.exe", hosts_in: Some("google-chrome"), policies: CHROMIUM.policies, ..BRAVE };

impl Family {
    /// A browser that no system has yet.
    const fn channel(&'static self, name: &'static str, title: &'static str) -> Browser {
        let (linux, snap, flatpak, macos, windows, roaming) = (None, None, None, None, None, None);
        Browser { name, title, family: self, linux, snap, flatpak, macos, windows, roaming }
    }
}

/// Declares the methods that each fill in one of a browser's places.
macro_rules! places {
    ($($place:ident($($argument:ident: $type:ty),*) = $value:expr;)*) => {
        impl Browser {$(
            const fn $place(self, $($argument: $type),*) -> Self {
                Self { $place: Some($value), ..self }
            }
        )*}
    };
}

places! {
    linux(data: &'static str, programs: &'static [&'static str]) = Linux { data, programs };
    snap(data: &'static str) = data;
    flatpak(id: &'static str) = id;
    macos(data: &'static str, app: &'static str) = MacOs { data, app };
    windows(folder: &'static str) = folder;
    roaming(data: &'static str) = data;
}

/// Stable channels come before their previews.
#[rustfmt::skip]
pub static BROWSERS: &[Browser] = &[
    CHROME.channel("chrome", "Chrome")
        .linux("google-chrome", &["google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome"])
        .flatpak("com.google.Chrome")
        .macos("Google/Chrome", "Google Chrome")
        .windows("Google/Chrome"),
    CHROME.channel("chrome-beta", "Chrome Beta")
        .linux("google-chrome-beta", &["google-chrome-beta", "/opt/google/chrome-beta/chrome"])
        .macos("Google/Chrome Beta", "Google Chrome Beta")
        .windows("Google/Chrome Beta"),
    CHROME.channel("chrome-dev", "Chrome Dev")
        .linux("google-chrome-unstable", &["google-chrome-unstable", "/opt/google/chrome-unstable/chrome"])
        .flatpak("com.google.ChromeDev")
        .macos("Google/Chrome Dev", "Google Chrome Dev")
        .windows("Google/Chrome Dev"),
    CHROME.channel("chrome-canary", "Chrome Canary")
        .linux("google-chrome-canary", &["google-chrome-canary", "/opt/google/chrome-canary/chrome"])
        .macos("Google/Chrome Canary", "Google Chrome Canary")
        .windows("Google/Chrome SxS"),
    CHROME_FOR_TESTING.channel("chrome-for-testing", "Chrome for Testing")
        .linux("google-chrome-for-testing", &[])
        .macos("Google/Chrome for Testing", "Google Chrome for Testing")
        .windows("Google/Chrome for Testing"),
    CHROMIUM.channel("chromium", "Chromium")
        .linux("chromium", &["chromium", "chromium-browser", "/usr/bin/chromium", "/usr/bin/chromium-browser"])
        .snap("chromium/common/chromium")
        .flatpak("org.chromium.Chromium")
        .macos("Chromium", "Chromium")
        .windows("Chromium"),
    EDGE.channel("edge", "Edge")
        .linux("microsoft-edge", &["microsoft-edge", "microsoft-edge-stable", "/opt/microsoft/msedge/msedge"])
        .flatpak("com.microsoft.Edge")
        .macos("Microsoft Edge", "Microsoft Edge")
        .windows("Microsoft/Edge"),
    EDGE.channel("edge-beta", "Edge Beta")
        .linux("microsoft-edge-beta", &["microsoft-edge-beta", "/opt/microsoft/msedge-beta/msedge"])
        .macos("Microsoft Edge Beta", "Microsoft Edge Beta")
        .windows("Microsoft/Edge Beta"),
    EDGE.channel("edge-dev", "Edge Dev")
        .linux("microsoft-edge-dev", &["microsoft-edge-dev", "/opt/microsoft/msedge-dev/msedge"])
        .macos("Microsoft Edge Dev", "Microsoft Edge Dev")
        .windows("Microsoft/Edge Dev"),
    EDGE.channel("edge-canary", "Edge Canary")
        .macos("Microsoft Edge Canary", "Microsoft Edge Canary")
        .windows("Microsoft/Edge SxS"),
    BRAVE.channel("brave", "Brave")
        .linux("BraveSoftware/Brave-Browser", &["brave-browser", "brave", "/opt/brave.com/brave/brave"])
        .snap("brave/current/.config/BraveSoftware/Brave-Browser")
        .flatpak("com.brave.Browser")
        .macos("BraveSoftware/Brave-Browser", "Brave Browser")
        .windows("BraveSoftware/Brave-Browser"),
    BRAVE.channel("brave-beta", "Brave Beta")
        .linux("BraveSoftware/Brave-Browser-Beta", &["brave-browser-beta"])
        .macos("BraveSoftware/Brave-Browser-Beta", "Brave Browser Beta")
        .windows("BraveSoftware/Brave-Browser-Beta"),
    BRAVE.channel("brave-nightly", "Brave Nightly")
        .linux("BraveSoftware/Brave-Browser-Nightly", &["brave-browser-nightly"])
        .macos("BraveSoftware/Brave-Browser-Nightly", "Brave Browser Nightly")
        .windows("BraveSoftware/Brave-Browser-Nightly"),
    VIVALDI.channel("vivaldi", "Vivaldi")
        .linux("vivaldi", &["vivaldi", "vivaldi-stable", "/opt/vivaldi/vivaldi"])
        .snap("vivaldi/current/.config/vivaldi")
        .flatpak("com.vivaldi.Vivaldi")
        .macos("Vivaldi", "Vivaldi")
        .windows("Vivaldi"),
    VIVALDI.channel("vivaldi-snapshot", "Vivaldi Snapshot")
        .linux("vivaldi-snapshot", &["vivaldi-snapshot"])
        .macos("Vivaldi Snapshot", "Vivaldi Snapshot"),
    OPERA.channel("opera", "Opera")
        .linux("opera", &["opera"])
        .flatpak("com.opera.Opera")
        .macos("com.operasoftware.Opera", "Opera")
        .windows("Programs/Opera").roaming("Opera Software/Opera Stable"),
    OPERA.channel("opera-beta", "Opera Beta")
        .linux("opera-beta", &["opera-beta"])
        .macos("com.operasoftware.OperaNext", "Opera Beta")
        .windows("Programs/Opera beta").roaming("Opera Software/Opera Next"),
    OPERA.channel("opera-developer", "Opera Developer")
        .linux("opera-developer", &["opera-developer"])
        .macos("com.operasoftware.OperaDeveloper", "Opera Developer")
        .windows("Programs/Opera developer").roaming("Opera Software/Opera Developer"),
    OPERA.channel("opera-gx", "Opera GX")
        .macos("com.operasoftware.OperaGX", "Opera GX")
        .windows("Programs/Opera GX").roaming("Opera Software/Opera GX Stable"),
];
