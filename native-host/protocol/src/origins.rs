//! The origins that an agent's tabs may and may not load. These lists narrow consent, and never widen it.

use std::collections::BTreeMap;

use derive_more::Display;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OriginLists {
    /// Empty allows every origin that is not blocked.
    pub allowed: Vec<OriginPattern>,
    pub blocked: Vec<OriginPattern>,
}

impl OriginLists {
    pub fn is_empty(&self) -> bool {
        self.allowed.is_empty() && self.blocked.is_empty()
    }

    /// Whether `url` may load. Addresses that reach no server, such as `about:blank` and `data:`, always may.
    pub fn allows(&self, url: &str) -> bool {
        // Chrome reports an empty address, or `:`, before a tab's first navigation commits.
        if self.is_empty() || url.is_empty() || url == ":" {
            return true;
        }
        let Ok(url) = Url::parse(url) else { return false };
        let Some(origin) = Origin::of(&url) else { return true };
        // A pattern that leaves the port open errs on the safe side: it blocks every port, and allows the usual one.
        !self.blocked.iter().any(|pattern| pattern.matches(&origin, true))
            && (self.allowed.is_empty() || self.allowed.iter().any(|pattern| pattern.matches(&origin, false)))
    }
}

/// A list in the terms of the browser's request rules: an address fits if its host is one of `domains`, or below one,
/// and `regex` matches. The browser takes few and short expressions, so they tell only the shape of an address.
#[derive(Debug, PartialEq, Eq)]
pub struct AddressFilter {
    pub regex: String,
    /// Empty for any host.
    pub domains: Vec<String>,
}

impl AddressFilter {
    pub fn of(patterns: &[OriginPattern], blocking: bool) -> Vec<Self> {
        let mut merged = BTreeMap::<_, Vec<_>>::new();
        for pattern in patterns {
            for secure in [false, true].into_iter().filter(|secure| pattern.secure.is_none_or(|own| own == *secure)) {
                let domains = pattern.domains();
                merged.entry((pattern.shape(secure, blocking), domains.is_empty())).or_default().extend(domains);
            }
        }
        merged.into_iter().map(|((regex, _), domains)| Self { regex, domains }).collect()
    }
}

struct Origin {
    secure: bool,
    host: String,
    port: u16,
}

impl Origin {
    fn of(url: &Url) -> Option<Self> {
        if matches!(url.scheme(), "filesystem" | "view-source") {
            return Self::of(&Url::parse(url.path()).ok()?);
        }
        let url::Origin::Tuple(scheme, host, port) = url.origin() else { return None };
        Some(Self { secure: matches!(&*scheme, "https" | "wss"), host: canonical(host), port })
    }
}

/// One spelling for each server: `shop.example.` is `shop.example`, and `[::ffff:127.0.0.1]` is `127.0.0.1`.
fn canonical(host: Host) -> String {
    match host {
        Host::Ipv6(address) => address.to_ipv4_mapped().map_or_else(|| host.to_string(), |four| four.to_string()),
        _ => host.to_string().trim_end_matches('.').to_owned(),
    }
}

fn usual_port(secure: bool) -> u16 {
    if secure { 443 } else { 80 }
}

/// `https://shop.example`, `shop.example`, `*.shop.example`, `localhost:*`, `*`, or a mix of those forms.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Display)]
#[display("{}{hosts}{ports}", secure.map_or("", |secure| if secure { "https://" } else { "http://" }))]
#[serde(try_from = "String", into = "String")]
pub struct OriginPattern {
    secure: Option<bool>,
    hosts: Hosts,
    ports: Ports,
}

#[derive(Debug, Clone, PartialEq, Eq, Display)]
enum Hosts {
    #[display("*")]
    Any,
    #[display("*.{_0}")]
    Below(String),
    One(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
enum Ports {
    #[display(":*")]
    Any,
    #[display("")]
    Unsaid,
    #[display(":{_0}")]
    One(u16),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatternError {
    #[error("only http, https, ws and wss have origins to list")]
    Scheme,
    #[error("an origin has no path, query or user")]
    Path,
    #[error("its port is neither a number up to 65535 nor *")]
    Port,
    #[error("its host is not a name, an address, *.name or *")]
    Host,
}

impl OriginPattern {
    pub fn parse(text: &str) -> Result<Self, PatternError> {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("*", text.trim()));
        let secure = match &*scheme.to_ascii_lowercase() {
            "*" => None,
            "http" | "ws" => Some(false),
            "https" | "wss" => Some(true),
            _ => return Err(PatternError::Scheme),
        };
        let rest = ["/**", "/*", "/"].iter().find_map(|end| rest.strip_suffix(end)).unwrap_or(rest);
        if rest.contains(['/', '\\', '?', '#', '@']) {
            return Err(PatternError::Path);
        }
        let (host, ports) = match rest.rsplit_once(':').filter(|_| !rest.ends_with(']')) {
            Some((host, "*")) => (host, Ports::Any),
            Some((host, port)) => (host, Ports::One(port.parse().map_err(|_| PatternError::Port)?)),
            None if rest == "*" => (rest, Ports::Any),
            None => (rest, Ports::Unsaid),
        };
        let name = |name: &str| {
            // Without its last dots a name may read as an address, which is how the worker will read it.
            let read = |name: &str| Host::parse(name).ok().map(canonical);
            let name = read(name).and_then(|name| read(&name));
            let plain = |c: char| c.is_ascii_alphanumeric() || "-_.:[]".contains(c);
            name.filter(|name| !name.is_empty() && !name.starts_with('.') && name.chars().all(plain))
                .ok_or(PatternError::Host)
        };
        let hosts = match host.strip_prefix("*.") {
            Some(parent) => Hosts::Below(name(parent)?),
            None if host == "*" => Hosts::Any,
            None => Hosts::One(name(host)?),
        };
        Ok(Self { secure, hosts, ports })
    }

    fn domains(&self) -> Vec<String> {
        let (Hosts::Below(host) | Hosts::One(host)) = &self.hosts else { return Vec::new() };
        let mapped = host.parse::<std::net::Ipv4Addr>().map(|four| Host::<String>::Ipv6(four.to_ipv6_mapped()));
        [host.clone()].into_iter().chain(mapped.map(|six| six.to_string())).collect()
    }

    /// Matches the addresses, as the browser spells them, that have this scheme, port and number of labels.
    fn shape(&self, secure: bool, blocking: bool) -> String {
        let host = match &self.hosts {
            Hosts::One(host) if matches!(Host::parse(host), Ok(Host::Domain(_))) => {
                format!(r"([^./@]+\.){{{}}}[^./@:]+\.?", host.matches('.').count())
            }
            Hosts::Below(parent) => format!(r"([^./@]+\.){{{},}}[^./@:]+\.?", parent.matches('.').count() + 1),
            _ => r"(\[[^/]*\]|[^/@:]+)".into(),
        };
        let port = match self.ports {
            Ports::Any => r"(:\d+)?".into(),
            Ports::Unsaid if blocking && self.secure.is_none() => r"(:\d+)?".into(),
            Ports::One(port) if port != usual_port(secure) => format!(":{port}"),
            _ => String::new(),
        };
        format!("^(http|ws){}://([^/]*@)?{host}{port}/", if secure { "s" } else { "" })
    }

    fn matches(&self, origin: &Origin, blocking: bool) -> bool {
        let host = match &self.hosts {
            Hosts::Any => true,
            Hosts::Below(parent) => origin.host.strip_suffix(parent).is_some_and(|sub| sub.ends_with('.')),
            Hosts::One(host) => origin.host == *host,
        };
        let port = match self.ports {
            Ports::Any => true,
            Ports::Unsaid => (blocking && self.secure.is_none()) || origin.port == usual_port(origin.secure),
            Ports::One(port) => origin.port == port,
        };
        host && port && self.secure.is_none_or(|secure| secure == origin.secure)
    }
}

impl TryFrom<String> for OriginPattern {
    type Error = PatternError;

    fn try_from(text: String) -> Result<Self, PatternError> {
        Self::parse(&text)
    }
}

impl From<OriginPattern> for String {
    fn from(pattern: OriginPattern) -> Self {
        pattern.to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn lists(allowed: &str, blocked: &str) -> OriginLists {
        let parse = |list: &str| list.split_whitespace().map(|text| OriginPattern::parse(text).unwrap()).collect();
        OriginLists { allowed: parse(allowed), blocked: parse(blocked) }
    }

    #[test]
    fn each_form_allows_what_it_names() {
        for (pattern, inside, outside) in [
            ("https://a.test", "https://A.test:443/x wss://a.test https://a.test./", "http://a.test https://a.test:8"),
            ("a.test", "http://a.test https://u:p@a.test blob:https://a.test/1", "https://b.a.test http://a.test:8"),
            ("a.test", "about:blank data:,x", "https://a.test@b.test https://a.test.b.test blob:http://b.test/1 ::"),
            ("*.a.test", "https://b.a.test http://c.b.a.test", "https://a.test https://ba.test"),
            ("localhost:*", "http://localhost:3000 https://localhost", "http://127.0.0.1:3000"),
            ("http://[::1]:8/", "http://[0::1]:8", "http://[::1]:9"),
            ("bücher.test", "https://xn--bcher-kva.test", "https://bucher.test"),
        ] {
            let lists = lists(pattern, "");
            inside.split(' ').for_each(|url| assert!(lists.allows(url), "{pattern} should allow {url}"));
            outside.split(' ').for_each(|url| assert!(!lists.allows(url), "{pattern} should not allow {url}"));
        }
    }

    #[test]
    fn a_blocked_host_is_blocked_however_it_is_spelled() {
        let lists = lists("*", "127.0.0.1 a.test");
        for url in ["http://0x7f.1:81", "http://[::ffff:127.0.0.1]", "ws://A.TEST.:9", "view-source:http://a.test"] {
            assert!(!lists.allows(url), "{url}");
        }
        assert!(lists.allows("https://b.test:8443"));
    }

    #[test]
    fn what_is_no_origin_is_refused() {
        use PatternError::*;
        for (text, error) in
            [("ftp://a", Scheme), ("a.test/x", Path), ("a:b", Port), ("a*.test", Host), ("a,b", Host), ("", Host)]
        {
            assert_eq!(OriginPattern::parse(text), Err(error), "{text}");
        }
    }

    #[test]
    fn dots_at_the_end_hide_no_number() {
        assert_eq!(OriginPattern::parse("h....11..."), Err(PatternError::Host));
        assert_eq!(OriginPattern::parse("127.1.."), OriginPattern::parse("127.0.0.1"));
    }

    const PATTERN: &str = r"(https?://)?(\*|(\*\.)?([ab]\.){0,2}test)(:\*|:80|:81)?";
    const ADDRESS: &str = r"(http|ws)s?://([ab]\.){0,2}test(:80|:81)?/";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn blocking_wins_and_only_narrows(allowed in PATTERN, blocked in PATTERN, url in ADDRESS) {
            let both = lists(&allowed, &blocked).allows(&url);
            prop_assert_eq!(both, lists(&allowed, "").allows(&url) && lists("", &blocked).allows(&url));
            prop_assert!(!lists(&allowed, &allowed).allows(&url));
        }

        #[test]
        fn the_browsers_rules_agree(
            patterns in prop::collection::vec(PATTERN, 1..4),
            address in r"(http|ws)s?://(a\.test:p@)?([ab]\.){0,3}test\.?(:80|:81)?/(b\.a\.test/)?",
        ) {
            let (url, list) = (Url::parse(&address).unwrap(), patterns.join(" "));
            let host = format!(".{}", url.host_str().unwrap().trim_end_matches('.'));
            let fits = |blocking| AddressFilter::of(&lists(&list, "").allowed, blocking).iter().any(|filter| {
                (filter.domains.is_empty() || filter.domains.iter().any(|domain| host.ends_with(&format!(".{domain}"))))
                    && regex_lite::Regex::new(&filter.regex).unwrap().is_match(url.as_str())
            });
            prop_assert_eq!(fits(false), lists(&list, "").allows(&address));
            prop_assert_eq!(fits(true), !lists("", &list).allows(&address));
        }

        #[test]
        fn a_pattern_crosses_the_wire_unchanged(text in prop_oneof![PATTERN, r"[a-c*:/.\[\]1é]{0,9}"]) {
            if let Ok(pattern) = OriginPattern::parse(&text) {
                prop_assert_eq!(OriginPattern::parse(&pattern.to_string()), Ok(pattern));
            }
        }
    }
}
