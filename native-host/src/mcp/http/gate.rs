//! What an HTTP request must show before anything reads its body.

use std::io::Write;
use std::net::IpAddr;

use hyper::StatusCode;
use hyper::header::{AUTHORIZATION, HOST, HeaderMap, HeaderName, ORIGIN};
use hyper::http::uri::Authority;
use tabhand_home::{Home, disk};

use crate::base::{cannot, textfile};
use crate::config::{Config, ConfigError};
use crate::mcp::ServeError;

const SHORTEST_TOKEN: usize = 16;

pub struct Gate {
    token: String,
    /// Each with or without a port.
    hosts: Vec<String>,
}

impl Gate {
    pub fn new(home: &Home, config: &Config) -> Result<Self, ServeError> {
        let (token, source) = match &config.token {
            Some(token) => (token.0.trim().to_owned(), "--token".into()),
            None => (stored_token(home)?, home.http_token().display().to_string()),
        };
        if token.len() < SHORTEST_TOKEN || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let problem = format!("{source} must be at least {SHORTEST_TOKEN} ASCII characters, with no space");
            return Err(ConfigError::Given(problem).into());
        }
        let bound = match config.host.parse() {
            Ok(IpAddr::V4(address)) if address.is_unspecified() => None,
            Ok(IpAddr::V6(address)) => Some(format!("[{address}]")).filter(|_| !address.is_unspecified()),
            _ => Some(config.host.clone()),
        };
        let named = config.allowed_hosts.clone();
        let hosts = ["localhost", "127.0.0.1", "[::1]"].map(String::from).into_iter().chain(bound).chain(named);
        Ok(Self { token, hosts: hosts.collect() })
    }

    pub fn admit(&self, headers: &HeaderMap) -> Result<(), (StatusCode, &'static str)> {
        let only = |name: HeaderName| match headers.get_all(name).iter().collect::<Vec<_>>()[..] {
            [value] => value.to_str().ok(),
            _ => None,
        };
        let host = only(HOST).filter(|host| !host.contains('@')).and_then(|host| host.parse::<Authority>().ok());
        let is_listed = |host: &Authority| {
            let forms = ["*", host.as_str(), host.host()];
            self.hosts.iter().any(|listed| forms.iter().any(|form| form.eq_ignore_ascii_case(listed)))
        };
        let Some(host) = host.filter(is_listed) else {
            return Err((StatusCode::FORBIDDEN, "This Host is not allowed. Start Tabhand with --allowed-hosts."));
        };
        // Only browsers send an Origin, and no page has any business here.
        let origin = only(ORIGIN).and_then(|origin| origin.split_once("://"));
        if headers.contains_key(ORIGIN) && !origin.is_some_and(|(_, from)| from.eq_ignore_ascii_case(host.as_str())) {
            return Err((StatusCode::FORBIDDEN, "Requests from another Origin are not allowed."));
        }
        match only(AUTHORIZATION).and_then(|value| value.split_once(' ')) {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") && same(token.trim(), &self.token) => Ok(()),
            _ => Err((StatusCode::UNAUTHORIZED, "Send Tabhand's token as `Authorization: Bearer <token>`.")),
        }
    }
}

/// Takes as long wherever they differ.
fn same(a: &str, b: &str) -> bool {
    let differences = a.bytes().zip(b.bytes()).fold(0, |seen, (a, b)| std::hint::black_box(seen | (a ^ b)));
    differences == 0 && a.len() == b.len()
}

/// Made at the first start and then kept, so that clients' settings go on working.
fn stored_token(home: &Home) -> Result<String, ServeError> {
    let path = home.http_token();
    if !path.exists() {
        let make = || {
            disk::create_private_folder(home.root())?;
            // A temporary file is its owner's alone.
            let mut file = tempfile::NamedTempFile::new_in(home.root())?;
            writeln!(file, "{}{}", uuid::Uuid::new_v4().simple(), uuid::Uuid::new_v4().simple())?;
            file.persist_noclobber(&path).map(drop).or_else(|lost| if path.exists() { Ok(()) } else { Err(lost.error) })
        };
        make().map_err(cannot("write the token's file"))?;
    }
    Ok(textfile::read(&path).map_err(ConfigError::File)?.trim().to_owned())
}
