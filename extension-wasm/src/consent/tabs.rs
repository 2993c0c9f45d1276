//! What agents and the person are shown of the browser's tabs.

use tabhand_protocol::{Page, Place, Quoted};

use super::{Site, store};
use crate::platform::prelude::*;

/// What is told of a page that is not on the web.
pub const BROWSER_PAGE: &str = "a page of the browser's own";

/// As much of a tab as the agent may be told. `None` if it holds no such tab.
pub fn describe(agent: &str, tab: &chrome::Tab) -> Option<Page> {
    let site = Site::of(if tab.url.is_empty() { &tab.pending_url } else { &tab.url });
    let level = store::level(agent, tab.id, site.as_ref().unwrap_or(&Site::blank()));
    let place = match (level, site) {
        (Err(Failure::Paused), _) => Place::Paused,
        (Ok(Some(_)), Ok(_)) => Place::Granted { title: Quoted::new(&tab.title), url: tab.url.clone() },
        (Ok(None), Ok(site)) => Place::Elsewhere { site: site.to_string(), is_barred: false },
        (Err(Failure::SiteBlocked { site } | Failure::OriginBlocked { site }), Ok(_)) => {
            Place::Elsewhere { site, is_barred: true }
        }
        (Ok(_), Err(_)) | (Err(Failure::Restricted { .. }), _) => {
            Place::Elsewhere { site: BROWSER_PAGE.into(), is_barred: true }
        }
        (Err(_), _) => return None,
    };
    Some(Page { tab: tab.id, place })
}

/// The tabs that could be shared, with the one that the person last used first.
pub async fn shareable_tabs() -> Vec<(chrome::Tab, Site)> {
    let (tabs, window) = futures::join!(chrome::tabs(json!({})), chrome::last_window());
    let with_site = tabs.into_iter().filter_map(|tab| Site::of(&tab.url).ok().map(|site| (tab, site)));
    let mut tabs: Vec<_> =
        with_site.filter(|(tab, site)| !tab.url.is_empty() && store::unbarred(site).is_ok()).collect();
    tabs.retain(|(_, site)| !site.is_file() || store::has_file_readers());
    tabs.sort_by_key(|(tab, site)| {
        (site.is_blank(), !(tab.active && Some(tab.window_id) == window), -(tab.last_accessed as i64))
    });
    tabs
}
