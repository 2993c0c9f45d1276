//! Gets the debugger back when another extension's frame has cut it off, or else goes on without it.

use super::foreign_frames::ForeignFrames;
use super::{GrantedTab, admit, content_script};
use crate::agents::Purpose;
use crate::consent;
use crate::debugger::{self, Connection};
use crate::platform::prelude::*;

/// How long frames are given to go, and their owners to stop putting them back.
const SETTING_ASIDE_MS: f64 = 4000.0;

/// Waits until commands can be sent, attaching again after a cut.
pub(super) async fn ensure_attached(tab: &GrantedTab) -> Result<()> {
    clock::until(|| {
        let mut state = tab.state_mut();
        match (state.ended.clone(), state.connection) {
            (Some(ended), _) => Some(Err(ended)),
            (_, Connection::Open) => Some(Ok(())),
            (_, Connection::Refused) => Some(Err(Failure::ForeignFrame)),
            (_, Connection::Attaching) => None,
            (_, Connection::Cut) => {
                state.connection = Connection::Attaching;
                // A task of its own, since other commands go on waiting if this one is dropped.
                clock::spawn(reattach(tab.clone()));
                None
            }
        }
    })
    .await
}

async fn reattach(tab: GrantedTab) {
    match attach_again(&tab).await {
        Ok(count) => tab.call().tell(Event::FramesSetAside { count }),
        Err(Failure::ForeignFrame) => {
            debugger::shut_out(tab.attachment());
            tab.call().tell(Event::ShutOut);
        }
        // The browser gives the same reason for a tab that closes, or goes to one of its own pages.
        Err(failure) => {
            web_sys::console::warn_1(&format!("The debugger did not come back: {failure}").into());
            let is_gone = matches!(failure, Failure::DebuggerRefused { .. });
            debugger::give_up(tab.attachment(), if is_gone { Failure::PageChanged } else { failure });
        }
    }
    clock::wake();
}

/// Gives the number of frames that were set aside.
async fn attach_again(tab: &GrantedTab) -> Result<usize> {
    content_script::documents(tab).await?;
    let (agent, site) = (&tab.call().agent.id, tab.site()?);
    let may_act = consent::level(agent, tab.id(), &site)? >= Some(Level::Act);
    if !may_act || !tab.call().operation().needs_debugger() {
        return Err(Failure::ForeignFrame);
    }
    let (mut deadline, mut frames) = (Deadline::after(SETTING_ASIDE_MS), ForeignFrames::new(tab));
    loop {
        if frames.set_aside().await? {
            frames.unmute().await;
            // A refusal says that nothing was done, so the person is asked only before the step's input.
            if tab.call().has_sent_input() {
                return Err(Failure::ForeignFrame);
            }
            admit::confirm(tab, Purpose::Unload).await?;
            (frames.takes_all, deadline) = (true, Deadline::after(SETTING_ASIDE_MS));
            continue;
        }
        let opened = tab.attachment().open(admit::attach_ms(tab.call())).await;
        if opened != Err(Failure::ForeignFrame) || !deadline.allows_retry().await {
            frames.unmute().await;
            return opened.map(|()| {
                tab.state_mut().finish_attaching();
                frames.count
            });
        }
    }
}
