//! Whether input reached a page that has since gone away or been blocked.
//!
//! The browser calls input delivered even when its page is closing, so only the page's own word counts. That comes
//! through a binding, from `extension/probe/receipt.js`.

use crate::access::{Cleanup, GrantedTab, is_reaction};
use crate::debugger::cdp::probe::Receipt;
use crate::debugger::{Act, Frame, probe};
use crate::platform::prelude::*;

/// Does `input`, which the DOM event `last` completes, and makes sure that it was not lost with its page.
pub async fn delivered(
    tab: &GrantedTab<Act>,
    frame: &Rc<Frame>,
    last: &'static str,
    input: impl Future<Output = Result<()>>,
) -> Result<()> {
    tab.ask(frame, probe::ExpectInput { event: last }).await?;
    tab.state_mut().receipt = Receipt::Awaited;
    input.await?;
    match tab.ask(frame, probe::TakeVerdict {}).await {
        Ok(_) => Ok(()),
        Err(failure) => {
            tab.clean_up(Cleanup::MouseGuard(frame.clone()));
            check_receipt(tab, failure).await
        }
    }
}

/// Succeeds if `failure`, of a question about the input, is the page's own answer to that input.
pub async fn check_receipt(tab: &GrantedTab<Act>, failure: Failure) -> Result<()> {
    if !is_reaction(&failure) {
        return Err(failure);
    }
    // A page that navigates first finishes its handlers. One that is closed from outside may be stopped in them.
    let remains = chrome::tab(tab.id()).await.is_ok_and(|tab| !tab.discarded);
    match failure {
        _ if tab.state().receipt >= if remains { Receipt::Arrived } else { Receipt::Handled } => Ok(()),
        Failure::DialogOpen { .. } => Err(failure),
        _ => Err(Failure::Unconfirmed),
    }
}
