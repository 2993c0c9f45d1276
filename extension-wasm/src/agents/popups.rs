//! Tabs that a granted page opens.

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};

use super::{agent, downloads, opened_tabs, tab_events, tab_queue};
use crate::consent::{self, Site};
use crate::platform::prelude::*;

/// How long a reply waits for a new tab to exist, and then to load.
const OPEN_MS: f64 = 2000.0;
const LOAD_MS: f64 = 3000.0;

type Announcement = Shared<LocalBoxFuture<'static, ()>>;

thread_local! {
    /// When each tab's last popup opened, and its announcement to that tab's agents.
    static LATEST: RefCell<HashMap<TabId, (f64, Announcement)>> = RefCell::default();
    /// Each window's front tab, and the one before it. A tab's own `lastAccessed` is also set when it is created.
    static IN_FRONT: RefCell<HashMap<i32, [Option<TabId>; 2]>> = RefCell::default();
}

chrome::incoming! {
    Activated { tab_id: TabId, window_id: i32 }
    Opened { source_tab_id: TabId, source_frame_id: i64, tab_id: TabId, url: String }
}

pub fn opened(event: Opened) {
    let opener = event.source_tab_id;
    // With no agent at work there, it was the person who opened it, and they have not shared it.
    if tab_queue::was_just_acted_in(opener) {
        let announcement = adopt(event, tab_queue::is_taken(opener)).map(drop).boxed_local().shared();
        clock::spawn(announcement.clone());
        LATEST.with_borrow_mut(|latest| {
            latest.retain(|_, (at, _)| clock::now() - *at < 60_000.0);
            latest.insert(opener, (clock::now(), announcement));
        });
    }
}

async fn adopt(event: Opened, by_an_action: bool) -> Option<()> {
    let Opened { source_tab_id: opener, source_frame_id, tab_id: tab, url } = event;
    // A blank popup has the origin of the frame that opened it.
    if !consent::never_list().is_empty() {
        let frames = chrome::frames(opener).await.ok()?;
        frames.iter().find(|frame| frame.frame_id == source_frame_id && !consent::bars(&frame.url))?;
    }
    let source = chrome::tab(opener).await.ok()?;
    let site = Site::of(&source.url).ok()?;
    let heirs = consent::inherit(opener, tab, &site);
    if by_an_action && !heirs.is_empty() {
        put_back_in_front(&source, tab).await;
    }
    let deadline = Deadline::after(LOAD_MS);
    let popup = loop {
        let Ok(popup) = chrome::tab(tab).await else {
            // It may have closed before its grant was recorded, and then no event would end that grant.
            tab_events::removed(tab);
            for agent in heirs.iter().filter_map(|heir| agent::find(heir)) {
                agent.untell(|event| matches!(event, Event::TabClosed { tab: closed, .. } if *closed == tab));
            }
            // A link that opens a file in a new tab leaves only a download, of which no attached tab tells.
            downloads::began_if_listed(opener, &site, url).await;
            return None;
        };
        if (popup.status == "complete" && !popup.url.is_empty() && popup.pending_url.is_empty())
            || !deadline.allows_retry().await
        {
            break popup;
        }
    };
    for agent in heirs.iter().filter_map(|heir| agent::find(heir)) {
        if by_an_action {
            opened_tabs::opened(&agent, tab);
        }
        consent::describe(&agent.id, &popup).into_iter().for_each(|page| agent.tell(Event::TabOpened(page)));
    }
    Some(())
}

/// Chrome raises a new tab. If its opener was in the background, the person was using another, and gets it back.
async fn put_back_in_front(opener: &chrome::Tab, popup: TabId) {
    let took_the_front =
        chrome::tab(popup).await.is_ok_and(|popup| popup.active && popup.window_id == opener.window_id);
    let lately_in_front = IN_FRONT.with_borrow(|windows| windows.get(&opener.window_id).copied().unwrap_or_default());
    let displaced = lately_in_front.into_iter().flatten().find(|tab| *tab != popup);
    if let Some(tab) = displaced.filter(|tab| took_the_front && *tab != opener.id) {
        chrome::fire("tabs.update", json!([tab, { "active": true }]));
    }
}

pub fn activated(Activated { tab_id, window_id }: Activated) {
    opened_tabs::came_to_the_front(tab_id);
    IN_FRONT.with_borrow_mut(|windows| {
        let tabs = windows.entry(window_id).or_default();
        *tabs = [Some(tab_id), tabs[0]];
    });
}

pub async fn note_front_tabs() {
    for tab in chrome::tabs(json!({ "active": true })).await {
        activated(Activated { tab_id: tab.id, window_id: tab.window_id });
    }
}

/// Waits for the tab that `opener` has asked to open. The popup blocker may have stopped it.
pub async fn await_announcement(opener: TabId, since: f64) {
    let opened = || LATEST.with_borrow(|latest| latest.get(&opener).filter(|(at, _)| *at >= since).cloned());
    if let Some((_, announcement)) = clock::wait(OPEN_MS, opened).await {
        announcement.await;
    }
}
