//! Downloads that granted pages begin. The debugger says which tab began one; only `chrome.downloads` knows its path.

use tabhand_protocol::{DownloadState, Quoted};

use super::{agent, tab_queue};
use crate::consent::{self, Grant, Site};
use crate::platform::prelude::*;

/// How long the first reply after a download began waits for its end.
const FIRST_WAIT_MS: f64 = 2000.0;

/// How long a download is given to show in the browser's list.
const LISTING_MS: f64 = 1000.0;

/// The most unfinished downloads that are followed for one agent.
const FOLLOWED: usize = 20;

/// The most matches that are remembered. Only those of the last seconds could be made again.
const CLAIMS: usize = 1000;

/// It is followed until its end has been told.
struct Download {
    agent: String,
    tab: TabId,
    url: String,
    name: String,
    began: f64,
    id: Cell<Option<i64>>,
    seen: RefCell<Option<DownloadState>>,
    told: RefCell<Option<DownloadState>>,
}

chrome::incoming! {
    Item { id: i64, url: String, final_url: String, filename: String, state: String, danger: String, error: String, bytes_received: u64 }
}

thread_local! {
    static DOWNLOADS: RefCell<Vec<Rc<Download>>> = RefCell::default();
    /// The browser's downloads that have been matched with one of ours, for each agent.
    static CLAIMED: RefCell<Vec<(String, i64)>> = RefCell::default();
}

pub fn began(tab: TabId, site: &Site, url: String, name: String) {
    let now = clock::now();
    if consent::bars(&url) {
        return;
    }
    // A file from another site that no action asked for is the person's own, as when they open a bookmark.
    let source = Site::of(&url).ok().filter(|_| !tab_queue::was_just_acted_in(tab));
    let covers = |grant: &Grant| [site].into_iter().chain(&source).all(|site| consent::level_of(grant, site).is_some());
    for Grant { agent, .. } in
        consent::grants().into_iter().filter(|grant| grant.tab == tab && !grant.paused && covers(grant))
    {
        if followed_for(&agent).len() >= FOLLOWED {
            let state = DownloadState::Unfollowed { most: FOLLOWED };
            agent::find(&agent).inspect(|agent| agent.tell(Event::Download { name: Quoted::new(&name), state }));
            continue;
        }
        let (id, seen, told) = Default::default();
        let download = Download { agent, tab, url: url.clone(), name: name.clone(), began: now, id, seen, told };
        DOWNLOADS.with_borrow_mut(|downloads| downloads.push(Rc::new(download)));
    }
}

fn followed_for(agent: &str) -> Vec<Rc<Download>> {
    DOWNLOADS.with_borrow(|all| all.iter().filter(|download| download.agent == agent).cloned().collect())
}

/// Follows the download of `url`, if the browser has just begun one.
pub async fn began_if_listed(tab: TabId, site: &Site, url: String) {
    let deadline = Deadline::after(LISTING_MS);
    while search(json!({ "url": url, "startedAfter": just_before(clock::now()) })).await.is_empty() {
        if !deadline.allows_retry().await {
            return;
        }
    }
    let name = url.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or_default().to_owned();
    began(tab, site, url, name);
}

async fn search(query: Value) -> Vec<Item> {
    chrome::call("downloads.search", json!([query])).await.unwrap_or_default()
}

/// The browser stamps a download when its response arrives, a moment before anything tells of it.
fn just_before(time: f64) -> Option<String> {
    js_sys::Date::new(&(time - 4000.0).into()).to_iso_string().as_string()
}

pub fn forget(agent: &str) {
    DOWNLOADS.with_borrow_mut(|downloads| downloads.retain(|download| download.agent != agent));
    CLAIMED.with_borrow_mut(|claimed| claimed.retain(|(holder, _)| holder != agent));
}

/// Asks the browser how the agent's downloads stand, and gives new ones a moment to end.
pub async fn refresh(agent: &str) {
    let deadline = Deadline::after(FIRST_WAIT_MS);
    for download in
        followed_for(agent).into_iter().filter(|download| consent::withdrawal(&download.agent, download.tab).is_none())
    {
        let mut state = download.state().await;
        while download.told.borrow().is_none() && !is_over(&state) && deadline.allows_retry().await {
            state = download.state().await;
        }
        download.seen.replace(Some(state));
    }
}

/// The states that the agent does not know yet. Nothing may be awaited between this and the reply, or they could be lost.
pub fn take_news(agent: &str) -> Vec<Event> {
    let mut news = Vec::new();
    DOWNLOADS.with_borrow_mut(|all| {
        all.retain(|download| {
            match (consent::withdrawal(&download.agent, download.tab), download.seen.borrow().clone()) {
                _ if download.agent != agent => true,
                (Some(withdrawal), _) => withdrawal == Failure::Paused,
                (None, None) => true,
                (None, Some(state)) => {
                    if download.told.replace(Some(state.clone())).as_ref() != Some(&state) {
                        news.push(Event::Download { name: Quoted::new(&download.name), state: state.clone() });
                    }
                    !is_over(&state)
                }
            }
        });
    });
    news
}

fn is_over(state: &DownloadState) -> bool {
    matches!(state, DownloadState::Complete { .. } | DownloadState::Failed { .. })
}

impl Download {
    async fn state(&self) -> DownloadState {
        let since = just_before(self.began);
        let query =
            self.id.get().map_or(json!({ "startedAfter": since, "orderBy": ["startTime"] }), |id| json!({ "id": id }));
        let items = search(query).await;
        let claim = |item: &Item| (self.agent.clone(), item.id);
        let is_ours = |item: &Item| {
            (item.final_url == self.url || item.url == self.url)
                && !CLAIMED.with_borrow(|claimed| claimed.contains(&claim(item)))
        };
        let Some(item) = items.into_iter().find(|item| self.id.get().map_or_else(|| is_ours(item), |id| id == item.id))
        else {
            return DownloadState::Running;
        };
        let claim = claim(&item);
        if self.id.replace(Some(item.id)).is_none() {
            CLAIMED.with_borrow_mut(|claimed| {
                claimed.drain(..claimed.len().saturating_sub(CLAIMS - 1));
                claimed.push(claim);
            });
        }
        match item.state.as_str() {
            "complete" => DownloadState::Complete { path: Quoted(item.filename), bytes: item.bytes_received },
            "interrupted" => DownloadState::Failed { reason: item.error },
            _ if item.filename.is_empty() || !matches!(item.danger.as_str(), "safe" | "accepted") => {
                DownloadState::NeedsPerson
            }
            _ => DownloadState::Running,
        }
    }
}
