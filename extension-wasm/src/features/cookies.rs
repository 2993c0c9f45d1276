//! The cookies that a grant reaches. The debugger reaches the whole profile's, so everything goes through here.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use tabhand_protocol::{Cookie, Failure, Level, Quoted};

use super::tab_state;
use crate::access::GrantedTab;
use crate::consent::{self, Grant, Site};
use crate::debugger::{Full, cdp};
use crate::platform::{Result, profile};

/// Whether `host` is `domain` or lies below it.
fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Whether the browser sends the cookie to `site`, on some path, while `top` is the tab's site.
pub fn is_for(cookie: &Cookie, site: &Site, top: &Site) -> bool {
    let Some(host) = site.host() else { return false };
    let has_host = cookie.domain.strip_prefix('.').map_or(host == cookie.domain, |domain| is_within(&host, domain));
    let is_secure = site.to_string().starts_with("https:") || site.is_loopback();
    let partition = cookie.partition_key.as_deref().map(|key| Site::of(key).ok().and_then(|key| key.host()));
    let is_this_tabs = partition.is_none_or(|key| key.zip(top.host()).is_some_and(|(key, top)| is_within(&top, &key)));
    has_host && (is_secure || !cookie.secure) && is_this_tabs
}

/// Whether the cookie is for a whole domain, so that losing it could sign the person out of other hosts.
pub fn is_shared(cookie: &Cookie) -> bool {
    !profile::is_launched() && cookie.domain.starts_with('.')
}

/// The domains under which some of the cookies are shared.
pub fn shared_domains(cookies: &[Cookie]) -> Vec<String> {
    let shared = cookies.iter().filter(|cookie| is_shared(cookie));
    let domains: BTreeSet<_> = shared.map(|cookie| cookie.domain.trim_start_matches('.').to_owned()).collect();
    domains.into_iter().collect()
}

pub struct CookieJar<'a> {
    tab: &'a GrantedTab<Full>,
    top: Site,
    /// The page's site, and the others on which the person gave Full control in this tab.
    pub sites: Vec<Site>,
}

impl<'a> CookieJar<'a> {
    pub fn of(tab: &'a GrantedTab<Full>) -> Result<Self> {
        let (top, tab_state) = (tab.site()?, tab_state::of(tab));
        let mut sites = vec![top.clone()];
        let grant = consent::grant(&tab_state.agent.id, tab.id());
        sites.extend(grant.iter().flat_map(Grant::sites).filter(|site| **site != top).cloned());
        // With a grant of any site, those that the tab has shown count as well.
        for entry in tab_state.logs.borrow().requests.entries.iter().filter(|entry| entry.loader.is_some()) {
            sites.extend((!sites.contains(&entry.site)).then(|| entry.site.clone()));
        }
        sites.retain(|site| site.host().is_some() && tab_state.may(Level::Full, site));
        Ok(Self { tab, top, sites })
    }

    /// Only the page's own site.
    pub fn of_page(tab: &'a GrantedTab<Full>) -> Result<Self> {
        let mut jar = Self::of(tab)?;
        jar.sites.retain(|site| *site == jar.top);
        Ok(jar)
    }

    /// A profile that Tabhand made holds nobody's logins, so there it reaches every cookie.
    pub fn reaches(&self, cookie: &Cookie) -> bool {
        profile::is_launched() || self.sites.iter().any(|site| is_for(cookie, site, &self.top))
    }

    /// The domains of the shared cookies that setting `new` could replace. A path has too many spellings to go by.
    pub async fn shared_under(&self, new: &[&Cookie]) -> Result<Vec<String>> {
        let is_replaced = |old: &Cookie| new.iter().any(|new| (&new.name, &new.domain) == (&old.name, &old.domain));
        Ok(shared_domains(&self.cookies().await?.into_iter().filter(is_replaced).collect::<Vec<_>>()))
    }

    pub async fn cookies(&self) -> Result<Vec<Cookie>> {
        let all = self.tab.send(&None, cdp::GetCookies {}).await?.cookies.into_iter();
        let mut cookies: Vec<_> = all
            .filter(|info| !info.partition_key_opaque)
            .map(Cookie::from)
            .filter(|cookie| self.reaches(cookie))
            .collect();
        cookies.sort_by(|a, b| (&a.domain, &a.name, &a.path).cmp(&(&b.domain, &b.name, &b.path)));
        Ok(cookies)
    }

    pub async fn set(&self, cookie: &Cookie) -> Result<()> {
        if !self.reaches(cookie) {
            let what = format!("A {}cookie for {}", if cookie.secure { "Secure " } else { "" }, cookie.domain);
            return Err(Failure::NotGranted { what: Quoted::new(what) });
        }
        let Cookie { name, value, domain, path, secure, http_only, .. } = cookie.clone();
        let command = cdp::SetCookie {
            url: format!("http{}://{}", if secure { "s" } else { "" }, domain.trim_start_matches('.')),
            domain: Some(domain).filter(|domain| domain.starts_with('.')),
            same_site: Some(cookie.same_site),
            expires: Some(cookie.expires).filter(|expires| *expires >= 0.0),
            partition_key: partition(cookie),
            name,
            value,
            path,
            secure,
            http_only,
        };
        self.tab.send(&None, command).await.map(drop)
    }

    pub async fn delete(&self, cookies: &[Cookie]) -> Result<()> {
        let commands = cookies.iter().filter(|cookie| self.reaches(cookie)).map(|cookie| {
            let Cookie { name, domain, path, .. } = cookie.clone();
            self.tab.send(&None, cdp::DeleteCookie { name, domain, path, partition_key: partition(cookie) })
        });
        try_join_all(commands).await.map(drop)
    }

    /// Deletes all but the shared ones. Gives how many went, and those.
    pub async fn empty(&self) -> Result<(usize, Vec<Cookie>)> {
        let (kept, own): (Vec<_>, Vec<_>) = self.cookies().await?.into_iter().partition(is_shared);
        self.delete(&own).await?;
        Ok((own.len(), kept))
    }
}

fn partition(cookie: &Cookie) -> Option<cdp::Partition> {
    let has_cross_site_ancestor = cookie.has_cross_site_ancestor.unwrap_or(true);
    cookie.partition_key.clone().map(|top_level_site| cdp::Partition { top_level_site, has_cross_site_ancestor })
}

impl From<cdp::CookieInfo> for Cookie {
    fn from(info: cdp::CookieInfo) -> Self {
        let cdp::CookieInfo { name, value, domain, path, expires, http_only, secure, .. } = info;
        let (partition_key, has_cross_site_ancestor) =
            info.partition_key.map(|key| (key.top_level_site, key.has_cross_site_ancestor)).unzip();
        let same_site = info.same_site.unwrap_or_default();
        Self {
            name,
            value,
            domain,
            path,
            expires,
            http_only,
            secure,
            same_site,
            partition_key,
            has_cross_site_ancestor,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_gets_only_the_cookies_that_the_browser_would_send_it() {
        let site = Site::of("http://app.shop.test:81").unwrap();
        let gets = |domain: &str, secure, partition: Option<&str>| {
            let partition_key = partition.map(str::to_owned);
            is_for(&Cookie { domain: domain.into(), secure, partition_key, ..Cookie::default() }, &site, &site)
        };
        assert!(gets("app.shop.test", false, None) && gets(".shop.test", false, Some("http://shop.test")));
        for domain in ["shop.test", "mail.shop.test", ".hop.test", ".x.app.shop.test"] {
            assert!(!gets(domain, false, None), "{domain}");
        }
        assert!(!gets("app.shop.test", true, None) && !gets("app.shop.test", false, Some("https://bank.test")));
    }

    #[test]
    fn only_a_loopback_address_counts_as_secure_without_tls() {
        let gets = |address: &str| {
            let site = Site::of(address).unwrap();
            is_for(&Cookie { domain: site.host().unwrap(), secure: true, ..Cookie::default() }, &site, &site)
        };
        assert!(
            ["http://127.0.0.1:81", "http://127.8.0.1", "http://[::1]", "http://app.localhost"].into_iter().all(gets)
        );
        assert!(!["http://127.shop.example", "http://127.0.0.1.shop.example", "http://0.0.0.0"].into_iter().any(gets));
    }
}
