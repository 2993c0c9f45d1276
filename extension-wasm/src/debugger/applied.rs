//! Brings a tab's sessions in line with what is wanted in it.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared, join_all};
use serde_json::{Value, json};
use tabhand_protocol::Failure;
use wasm_bindgen::JsValue;

use super::Attachment;
use crate::cdp::Session;
use crate::chrome;
use crate::overrides::{self, Reach, Script, Setting, Wanted};
use crate::probe::{self, Method};

pub const SCREENCAST: &str = "Page.startScreencast";

type Sent = LocalBoxFuture<'static, Result<JsValue, String>>;

/// What each session has been sent.
#[derive(Default)]
pub struct Applied(HashMap<Session, InForce>);

#[derive(Default)]
struct InForce {
    settings: BTreeMap<&'static str, Setting>,
    /// With the reply that holds each one's identifier.
    scripts: Vec<(Script, Shared<Sent>)>,
}

chrome::incoming! {
    Added { identifier: String }
}

impl Attachment {
    /// Sends what has changed at once. The future gives the first setting that the tab's own session refused.
    pub fn apply(self: &Rc<Self>) -> impl Future<Output = Result<(), Failure>> + use<> {
        let mut wanted = overrides::wanted(self.tab);
        // Without these two a tab in the background gets no frames: input stalls, timers crawl and screenshots hang.
        wanted.set(
            Reach::Tab,
            "Emulation.setFocusEmulationEnabled",
            json!({ "enabled": true }),
            json!({ "enabled": false }),
        );
        if !wanted.settings.contains_key(SCREENCAST) {
            let tiny =
                json!({ "format": "jpeg", "quality": 0, "maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1000 });
            wanted.switch(Reach::Tab, SCREENCAST, tiny, "Page.stopScreencast");
        }
        let sessions = self.state.borrow().sessions();
        let mut applied = self.applied.borrow_mut();
        applied.0.retain(|known, _| sessions.iter().any(|(session, _)| session == known));
        let mut sent = Vec::new();
        for (session, depth) in sessions {
            let changes = self.update(&session, depth, applied.0.entry(session.clone()).or_default(), &wanted);
            // A frame or a worker can be stuck, or go at any moment, so only the tab's own answers are waited for.
            for (method, reply) in changes {
                match depth {
                    Reach::Tab => {
                        sent.push(reply.map(move |reply| reply.map_err(|message| chrome::refused(method, &message))))
                    }
                    _ => wasm_bindgen_futures::spawn_local(reply.map(drop)),
                }
            }
        }
        join_all(sent).map(|replies| replies.into_iter().try_for_each(|reply| reply.map(drop)))
    }

    fn update(
        self: &Rc<Self>,
        session: &Session,
        depth: Reach,
        now: &mut InForce,
        wanted: &Wanted,
    ) -> Vec<(&'static str, Sent)> {
        let post = |method: &'static str, params: &Value| (method, self.post(session, method, params).boxed_local());
        let mut sent = Vec::new();
        now.settings.retain(|method, setting| {
            // A screencast cannot be changed while it runs.
            let stays = wanted.settings.get(method).is_some_and(|next| *method != SCREENCAST || next == setting);
            sent.extend((!stays).then(|| post(setting.undo.0, &setting.undo.1)));
            stays
        });
        for (method, setting) in wanted.settings.iter().filter(|(_, setting)| setting.reach >= depth) {
            if now.settings.insert(method, setting.clone()).as_ref() != Some(setting) {
                sent.push(post(method, &setting.params));
            }
        }
        if depth == Reach::Workers {
            return sent;
        }

        // Scripts run in the order in which they were added, so all after the first difference are added again.
        let same = now.scripts.iter().zip(&wanted.scripts).take_while(|((old, _), new)| old == *new).count();
        for (script, added) in now.scripts.split_off(same) {
            for context in script.world.iter().flat_map(|world| self.state.borrow().worlds_named(session, world)) {
                let stop =
                    json!({ "expression": probe::Record { scope: None }.expression(), "uniqueContextId": context });
                drop(post("Runtime.evaluate", &stop));
            }
            let (this, session) = (self.clone(), session.clone());
            let removed = async move {
                let identifier = chrome::from_js::<Added>(&added.await?)?.identifier;
                this.post(&session, "Page.removeScriptToEvaluateOnNewDocument", &json!({ "identifier": identifier }))
                    .await
            };
            sent.push(("removing a script", removed.boxed_local()));
        }
        for script in &wanted.scripts[same..] {
            let mut params = json!({ "source": script.source });
            if let Some(world) = script.world {
                (params["worldName"], params["runImmediately"]) = (world.into(), true.into());
            }
            let (method, added) = post("Page.addScriptToEvaluateOnNewDocument", &params);
            let added = added.shared();
            now.scripts.push((script.clone(), added.clone()));
            sent.push((method, added.boxed_local()));
        }
        sent
    }
}
