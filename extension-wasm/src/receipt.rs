//! Whether input reached a page that has since gone away or been blocked.
//!
//! The browser calls input delivered even when its page is closing, so only the page's own word counts. That comes
//! through a binding, from `extension/probe/receipt.js`.

use tabhand_protocol::Failure;

use crate::consent::{Act, GrantedTab, is_reaction};
use crate::frames::Frame;
use crate::{Result, chrome, probe};

pub const BINDING: &str = "tabhandReceipt";

/// How far the latest input has been seen to get.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Receipt {
    #[default]
    Awaited,
    Arrived,
    /// The page's handlers have run.
    Handled,
}

impl GrantedTab<Act> {
    /// Does `input`, which the DOM event `last` completes, and makes sure that it was not lost with its page.
    pub async fn delivered(
        &self,
        frame: &Frame,
        last: &'static str,
        input: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        self.perform(frame, probe::ExpectInput { event: last }).await?;
        self.state_mut().receipt = Receipt::Awaited;
        input.await?;
        match self.ask(frame, probe::TakeVerdict {}).await {
            Ok(_) => Ok(()),
            Err(failure) => {
                self.recall(frame, probe::TakeVerdict {});
                self.check_receipt(failure).await
            }
        }
    }

    /// Succeeds if `failure`, of a question about the input, is the page's own answer to that input.
    pub async fn check_receipt(&self, failure: Failure) -> Result<()> {
        if !is_reaction(&failure) {
            return Err(failure);
        }
        // A page that navigates first finishes its handlers. One that is closed from outside may be stopped in them.
        let remains = chrome::tab(self.id()).await.is_ok_and(|tab| !tab.discarded);
        match failure {
            _ if self.state().receipt >= if remains { Receipt::Arrived } else { Receipt::Handled } => Ok(()),
            Failure::DialogOpen { .. } => Err(failure),
            _ => Err(Failure::Unconfirmed),
        }
    }
}
