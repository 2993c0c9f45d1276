//! What can be wrong between an agent and the browser, and how to mend it.
//!
//! `tabhand doctor`, the `not-connected` error and the extension's pages all take their words from here.

/// The links of the chain, in the order in which each needs the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    Binary,
    Manifest,
    AllowedId,
    ExtensionFiles,
    Extension,
    Policies,
    Relay,
    Versions,
    RoundTrip,
    Clients,
}

impl Link {
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::Manifest => "manifest",
            Self::AllowedId => "allowed-id",
            Self::ExtensionFiles => "extension-files",
            Self::Extension => "extension",
            Self::Policies => "policies",
            Self::Relay => "relay",
            Self::Versions => "versions",
            Self::RoundTrip => "round-trip",
            Self::Clients => "clients",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fault {
    pub code: &'static str,
    pub link: Link,
    pub problem: &'static str,
    /// What mends it, if a command does.
    pub command: Option<&'static str>,
    /// What else to do.
    pub advice: &'static str,
}

const INSTALL: Option<&str> = Some("tabhand install");

impl Fault {
    pub const NOT_INSTALLED: Self = Self {
        code: "not-installed",
        link: Link::Binary,
        problem: "The Tabhand program is not installed.",
        command: INSTALL,
        advice: "Then follow its steps.",
    };
    pub const EXITED: Self = Self {
        code: "exited",
        link: Link::Binary,
        problem: "The Tabhand program does not start, or started and then stopped.",
        command: INSTALL,
        advice: "If that does not help, check that programs may run from its folder, and read logs/relay.log.",
    };
    pub const MISSING: Self = Self {
        code: "missing",
        link: Link::Manifest,
        problem: "The browser cannot find the Tabhand program.",
        command: INSTALL,
        advice: "If you start the browser with --user-data-dir, pass the same option.",
    };
    pub const FORBIDDEN: Self = Self {
        code: "forbidden",
        link: Link::AllowedId,
        problem: "The Tabhand program is set up for another copy of the extension.",
        command: INSTALL,
        advice: "",
    };
    pub const DAMAGED: Self = Self {
        code: "damaged",
        link: Link::ExtensionFiles,
        problem: "The extension's files are not the ones that this program holds.",
        command: INSTALL,
        advice: "Then reload Tabhand on the browser's extensions page.",
    };
    pub const NOT_LOADED: Self = Self {
        code: "not-loaded",
        link: Link::Extension,
        problem: "The extension is not loaded in any browser.",
        command: None,
        advice: "On the browser's extensions page, switch on Developer mode, press \"Load unpacked\" and choose its folder.",
    };
    pub const DISABLED: Self = Self {
        code: "disabled",
        link: Link::Extension,
        problem: "The extension is switched off.",
        command: None,
        advice: "Switch it on at the browser's extensions page. An unpacked extension also needs Developer mode to stay on.",
    };
    pub const POLICY: Self = Self {
        code: "policy",
        link: Link::Policies,
        problem: "A policy of the browser blocks Tabhand.",
        command: None,
        advice: "Ask its administrator to allow Tabhand, or use a browser that is not managed. chrome://policy lists them.",
    };
    pub const NO_BROWSER: Self = Self {
        code: "no-browser",
        link: Link::Relay,
        problem: "No browser is running with the Tabhand extension.",
        command: None,
        advice: "Open the browser, and check that Tabhand is switched on at its extensions page. Tabhand's popup then \
                 says whether it is connected.",
    };
    pub const NO_SOCKETS: Self = Self {
        code: "no-sockets",
        link: Link::Relay,
        problem: "Tabhand cannot use its folder for sockets.",
        command: None,
        advice: "Make that folder your own, or set TABHAND_HOME to one that is and install again.",
    };
    pub const OUTDATED: Self = Self {
        code: "outdated",
        link: Link::Versions,
        problem: "The Tabhand program and the extension are of different releases.",
        command: INSTALL,
        advice: "Use the newer program. If the extension does not then reload itself, reload it on the extensions page.",
    };
    pub const SILENT: Self = Self {
        code: "silent",
        link: Link::RoundTrip,
        problem: "A browser is running, but its Tabhand extension does not answer.",
        command: None,
        advice: "Reload Tabhand on the browser's extensions page.",
    };
    pub const CLIENT: Self = Self {
        code: "client",
        link: Link::Clients,
        problem: "An MCP client cannot start Tabhand.",
        command: INSTALL,
        advice: "Then restart the client.",
    };

    /// What Chrome's reason for closing the native port means.
    pub fn of_closed_port(reason: &str) -> Self {
        let known = [("not found", Self::MISSING), ("forbidden", Self::FORBIDDEN), ("administrator", Self::POLICY)];
        known.into_iter().find(|(words, _)| reason.contains(words)).map_or(Self::EXITED, |(_, fault)| fault)
    }

    /// The command that mends it, with these further arguments.
    pub fn command_with(&self, arguments: &str) -> Option<String> {
        self.command.map(|command| format!("{command} {arguments}").trim_end().to_owned())
    }

    /// The whole remedy as sentences.
    pub fn fix(&self, arguments: &str) -> String {
        let run = self.command_with(arguments).map(|command| format!("Run `{command}`. ")).unwrap_or_default();
        format!("{run}{}", self.advice).trim_end().to_owned()
    }
}
