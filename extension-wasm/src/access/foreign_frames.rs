//! Sets other extensions' frames aside while an agent acts, and gives them back. See `extension/probe/shield.js`.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::{GrantedTab, content_script};
use crate::debugger;
use crate::platform::prelude::*;

/// How long after the agent's last call the frames come back.
const IDLE_MS: f64 = 4000.0;

/// How often that is checked, which also renews the pages' leases.
const REVIEW_MS: f64 = 1000.0;

/// How long one document is waited for. A stuck advertisement must not hold up the rest.
const DOCUMENT_MS: f64 = 2500.0;

thread_local! {
    /// The documents in which frames are aside.
    static ASIDE: RefCell<HashMap<TabId, BTreeSet<String>>> = RefCell::default();
}

chrome::incoming! {
    Answer { count: usize, spared: bool }
}

/// One attempt to get the debugger back. Its documents hear of no new focus until [`Self::unmute`].
pub(super) struct ForeignFrames {
    tab: GrantedTab,
    muted: BTreeSet<String>,
    pub count: usize,
    /// The person has agreed to lose what they typed in a frame.
    pub takes_all: bool,
}

impl ForeignFrames {
    pub fn new(tab: &GrantedTab) -> Self {
        Self { tab: tab.clone(), muted: BTreeSet::new(), count: 0, takes_all: false }
    }

    /// True if a frame was spared, because the person may have typed in it.
    pub async fn set_aside(&mut self) -> Result<bool> {
        let (_, documents) = content_script::documents(&self.tab).await?;
        let call = json!(["tabhandShield", "setAside", self.takes_all, self.tab.call().began.0]);
        let files = ["probe/shield.js", "probe/frame_focus.js"];
        let ask = |document| content_script::call_method(&self.tab, document, &files, call.clone(), DOCUMENT_MS);
        let answers = join_all(documents.iter().map(ask)).await;
        let mut spared = false;
        for (document, answer) in documents.into_iter().zip(answers) {
            let Some(answer) = answer.ok().and_then(|answer| Answer::deserialize(answer).ok()) else { continue };
            (self.count, spared) = (self.count + answer.count, spared || answer.spared);
            if answer.count > 0 {
                remember(self.tab.id(), document.document_id.clone());
            }
            self.muted.insert(document.document_id);
        }
        Ok(spared)
    }

    pub async fn unmute(&self) {
        tell(self.tab.id(), &self.muted, "unmute").await;
    }
}

async fn tell(tab: TabId, documents: &BTreeSet<String>, method: &str) {
    join_all(documents.iter().map(|id| content_script::remind(tab, id, json!(["tabhandShield", method]), DOCUMENT_MS)))
        .await;
}

fn remember(tab: TabId, document: String) {
    let is_first = ASIDE.with_borrow(|aside| !aside.contains_key(&tab));
    ASIDE.with_borrow_mut(|aside| aside.entry(tab).or_default().insert(document));
    if is_first {
        clock::spawn(keep_while_needed(tab));
    }
}

async fn keep_while_needed(tab: TabId) {
    loop {
        clock::sleep(REVIEW_MS).await;
        let Some(documents) = ASIDE.with_borrow(|aside| aside.get(&tab).cloned()) else { return };
        if !debugger::is_in_use(tab, IDLE_MS) {
            return restore(tab).await;
        }
        tell(tab, &documents, "renew").await;
    }
}

/// Gives the frames back, which cuts off the debugger again.
pub async fn restore(tab: TabId) {
    if let Some(documents) = ASIDE.with_borrow_mut(|aside| aside.remove(&tab)) {
        tell(tab, &documents, "restore").await;
    }
}
