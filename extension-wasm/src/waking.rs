//! Gives a tab a working page again: one that the browser discarded to save memory, that crashed, or that is stuck.

use serde_json::json;
use tabhand_protocol::args::{TabsAction, Travel};
use tabhand_protocol::{Event, Failure, Operation};

use crate::call::Call;
use crate::clock::Deadline;
use crate::consent::Permit;
use crate::{Result, chrome, debugger};

/// How long a page that has begun to arrive is given to finish loading.
const LOAD_MS: f64 = 3000.0;

/// How long the browser is given to give up on a stuck page.
const LEAVING_MS: f64 = 10_000.0;

/// A discarded tab loads whenever the person looks at it, so any call may load it.
pub async fn wake_if_discarded(permit: &Permit, call: &Call) -> Result<()> {
    let tab = chrome::tab(permit.tab()).await?;
    match call.operation() {
        _ if !tab.discarded => {}
        // Closing needs no page.
        Operation::Tabs(tabs) if matches!(tabs.action, TabsAction::Close) => return Err(Failure::Unresponsive),
        _ => reload(permit, call, false).await?,
    }
    if tab.width == 0 && !tab.active {
        show_once(&tab).await;
    }
    Ok(())
}

/// A crashed tab is left for the agent to decide on, since loading its page again may repeat what crashed it.
pub async fn revive_if_asked(permit: &Permit, call: &Call) -> Result<()> {
    match call.operation() {
        Operation::Navigate(_) => reload(permit, call, true).await,
        Operation::NavigateBack(travel) if travel.go == Some(Travel::Reload) => reload(permit, call, true).await,
        _ => Err(Failure::Crashed),
    }
}

/// A page of the same site would be given the stuck process, where a blank one gets its own. While a debugger is
/// attached, the browser also waits for ever for the stuck page's `beforeunload`.
pub async fn leave_stuck_page(permit: &Permit, call: &Call) -> Result<()> {
    debugger::let_go(permit.tab()).await;
    chrome::run("tabs.update", json!([permit.tab(), { "url": "about:blank" }])).await?;
    let deadline = Deadline::after(LEAVING_MS);
    while chrome::tab(permit.tab()).await?.url != "about:blank" {
        if !deadline.allows_retry().await {
            return Err(Failure::Unresponsive);
        }
    }
    call.tell(Event::LeftStuckPage);
    Ok(())
}

/// A discarded tab's successor has no size and draws no frame until it has been shown, whatever is emulated. So it is
/// put in front, and the person's tab back at once.
async fn show_once(tab: &chrome::Tab) {
    let Some(front) = chrome::tabs(json!({ "active": true, "windowId": tab.window_id })).await.pop() else { return };
    let raise = |id| chrome::run("tabs.update", json!([id, { "active": true }]));
    let _ = futures::join!(raise(tab.id), raise(front.id));
}

async fn reload(permit: &Permit, call: &Call, had_crashed: bool) -> Result<()> {
    chrome::run("tabs.reload", json!([permit.tab()])).await?;
    call.tell(Event::Woken { had_crashed });
    let (deadline, patience) = (Deadline::after(call.limits.navigation), Deadline::after(LOAD_MS));
    loop {
        let tab = chrome::tab(permit.tab()).await?;
        let has_arrived = !tab.discarded && tab.pending_url.is_empty() && tab.status != "unloaded";
        if has_arrived && (tab.status == "complete" || patience.has_passed()) {
            return Ok(());
        }
        if !deadline.allows_retry().await {
            return Err(Failure::timeout("the tab to load again", call.limits.navigation));
        }
    }
}
