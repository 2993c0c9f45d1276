//! Each agent's own clipboard. The system's holds what the person copied anywhere, so no agent's input reaches it.
//!
//! `extension/probe/clipboard.js` stands in for the shortcuts, and `extension/page/clipboard.js` for the page's own calls.

use tabhand_snapshot::Node;

use super::{Inspection, Scope, snapshot};
use crate::access::GrantedTab;
use crate::debugger::cdp::probe::{ClipboardCommand, ClipboardData, KeyInit};
use crate::debugger::{Act, Frame, probe};
use crate::platform::prelude::*;

const MOST_BYTES: usize = 4 << 20;

/// A shorter value, such as one box of a code, is a part of almost any text.
const SHORTEST_SECRET: usize = 3;

pub async fn press(
    tab: &GrantedTab<Act>,
    frame: &Frame,
    focused: Option<&Inspection>,
    (command, key): (ClipboardCommand, KeyInit),
) -> Result<()> {
    let held = &tab.call().agent.clipboard;
    let data = match (command, focused.filter(|focused| focused.node().is_secret())) {
        (ClipboardCommand::Paste, _) if held.borrow().is_empty() => return Err(Failure::ClipboardEmpty),
        (ClipboardCommand::Paste, _) => held.borrow().clone(),
        (_, None) => ClipboardData::new(),
        (_, Some(secret)) => {
            let problem = "holds a masked value, which cannot be copied";
            return Err(Failure::wrong(secret.label.clone(), problem));
        }
    };
    tab.call().note_input();
    let answer = tab.ask(frame, probe::ClipboardKey { key, command, data }).await?;
    match answer.copied {
        // The field is not masked, so a snapshot shows the same text.
        Some(copied) if answer.is_own_selection => hold(tab, copied),
        Some(copied) => keep(tab, copied).await,
        None => {}
    }
    Ok(())
}

/// Takes what the page has copied, unless that holds a value which a snapshot would mask.
pub async fn keep(tab: &GrantedTab, copied: ClipboardData) {
    let is_copied = |node: Node| {
        let value = node.unmasked_value();
        value.trim().chars().count() >= SHORTEST_SECRET && copied.values().any(|text| text.contains(value.trim()))
    };
    let page = snapshot::gather_within(tab, None, Scope::whole()).await;
    if page.is_ok_and(|page| {
        !page.documents().iter().flat_map(|dom| dom.nodes()).any(|node| node.is_secret() && is_copied(node))
    }) {
        hold(tab, copied);
    } else {
        refuse(tab, "it may hold a masked value");
    }
}

fn hold(tab: &GrantedTab, copied: ClipboardData) {
    if copied.iter().map(|(mime, text)| mime.len() + text.len()).sum::<usize>() > MOST_BYTES {
        return refuse(tab, "it is over 4 MB");
    }
    let text = copied.get("text/plain").or(copied.values().next());
    tab.call().tell(Event::Copied { chars: text.map_or(0, |text| text.chars().count()) });
    tab.call().agent.clipboard.replace(copied);
}

/// Empties the clipboard, so that a paste does not give older text in place of what the agent expects.
fn refuse(tab: &GrantedTab, why: &str) {
    tab.call().agent.clipboard.take();
    tab.call().tell(Event::NotCopied { why: why.into() });
}
