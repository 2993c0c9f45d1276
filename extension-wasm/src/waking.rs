//! Loads a tab again that has no page: one that the browser discarded to save memory, or one that crashed.

use serde_json::json;
use tabhand_protocol::args::{TabsAction, Travel};
use tabhand_protocol::{Event, Failure, Operation, TabId};

use crate::call::Call;
use crate::clock::Deadline;
use crate::consent::Permit;
use crate::{Result, chrome};

/// How long a page that has begun to arrive is given to finish loading.
const LOAD_MS: f64 = 3000.0;

const USUAL_SIZE: (u32, u32) = (1280, 720);

/// A discarded tab loads whenever the person looks at it, so any call may load it.
pub async fn wake_if_discarded(permit: &Permit, call: &Call) -> Result<()> {
    match call.operation() {
        _ if !chrome::tab(permit.tab()).await?.discarded => Ok(()),
        // Closing needs no page.
        Operation::Tabs(tabs) if matches!(tabs.action, TabsAction::Close) => Err(Failure::Unresponsive),
        _ => reload(permit, call, false).await,
    }
}

/// A crashed tab is left for the agent to decide on, since loading its page again may repeat what crashed it.
pub async fn revive_if_asked(permit: &Permit, call: &Call) -> Result<()> {
    match call.operation() {
        Operation::Navigate(_) => reload(permit, call, true).await,
        Operation::NavigateBack(travel) if travel.go == Some(Travel::Reload) => reload(permit, call, true).await,
        _ => Err(Failure::Crashed),
    }
}

/// A tab that was loaded again has no size until it is first shown. This is the one that it will then get.
pub async fn stand_in_size(tab: TabId) -> Option<(u32, u32)> {
    let tab = chrome::tab(tab).await.ok().filter(|tab| tab.width == 0)?;
    let front = chrome::tabs(json!({ "active": true, "windowId": tab.window_id })).await.pop();
    Some(front.filter(|front| front.width > 0).map_or(USUAL_SIZE, |front| (front.width, front.height)))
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
