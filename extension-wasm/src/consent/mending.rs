//! Gets the debugger back when another extension's frame has cut it off, or else goes on without it.

use tabhand_protocol::{Event, Failure, Level};
use wasm_bindgen_futures::spawn_local;

use super::prompts::Loss;
use super::{GrantedTab, Permit};
use crate::Result;
use crate::clock::{self, Deadline};
use crate::debugger::{self, Line};
use crate::shield::Shield;

/// How long frames are given to go, and their owners to stop putting them back.
const MENDING_MS: f64 = 4000.0;

impl GrantedTab {
    /// Waits until commands can be sent, mending the line if it is cut.
    pub(super) async fn open_line(&self) -> Result<()> {
        clock::until(|| {
            let mut state = self.state_mut();
            match (state.ended.clone(), state.line) {
                (Some(ended), _) => Some(Err(ended)),
                (_, Line::Open) => Some(Ok(())),
                (_, Line::Refused) => Some(Err(Failure::ForeignFrame)),
                (_, Line::Mending) => None,
                (_, Line::Cut) => {
                    state.line = Line::Mending;
                    // A task of its own, since other commands go on waiting if this one is dropped.
                    spawn_local(self.clone().mend());
                    None
                }
            }
        })
        .await
    }

    async fn mend(self) {
        match self.attach_again().await {
            Ok(count) => self.call().tell(Event::FramesSetAside { count }),
            Err(Failure::ForeignFrame) => {
                debugger::shut_out(self.attachment());
                self.call().tell(Event::ShutOut);
            }
            // The browser gives the same reason for a tab that closes, or goes to one of its own pages.
            Err(failure) => {
                web_sys::console::warn_1(&format!("The debugger did not come back: {failure}").into());
                let is_gone = matches!(failure, Failure::DebuggerRefused { .. });
                debugger::give_up(self.attachment(), if is_gone { Failure::PageChanged } else { failure });
            }
        }
        clock::wake();
    }

    /// Gives the number of frames that were set aside.
    async fn attach_again(&self) -> Result<usize> {
        self.documents().await?;
        let (agent, site) = (&self.call().agent.id, self.site()?);
        let may_act = super::read(|ledger| ledger.level(agent, self.id(), &site, clock::now()))? >= Some(Level::Act);
        if !may_act || !self.call().operation().needs_debugger() {
            return Err(Failure::ForeignFrame);
        }
        let (mut deadline, mut shield) = (Deadline::after(MENDING_MS), Shield::new(self));
        loop {
            if shield.set_aside().await? {
                shield.unmute().await;
                // A refusal says that nothing was done, so the person is asked only before the step's input.
                if self.call().has_sent_input() {
                    return Err(Failure::ForeignFrame);
                }
                super::confirm(self, Loss::FrameText).await?;
                (shield.takes_all, deadline) = (true, Deadline::after(MENDING_MS));
                continue;
            }
            let opened = self.attachment().open(&Permit(self.id()), super::attach_ms(self.call())).await;
            if opened != Err(Failure::ForeignFrame) || !deadline.allows_retry().await {
                shield.unmute().await;
                return opened.map(|()| {
                    self.state_mut().line_is_up();
                    shield.count
                });
            }
        }
    }
}
