//! A tab's frames, each with the probe loaded in it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use futures::future::{LocalBoxFuture, join_all};
use serde_json::json;
use tabhand_protocol::{Failure, Shortfall};
use tabhand_snapshot::{DocId, NodeId};

use crate::asking::returned;
use crate::cdp::{CreateWorld, Evaluate, FrameId, GetFrameTree, Session};
use crate::consent::GrantedTab;
use crate::debugger::Context;
use crate::{Result, chrome, clock, probe};

/// How long a frame gets to announce its session or its world, and to finish parsing.
const FRAME_MS: u32 = 2500;

/// The most frames that one search goes through.
const FRAMES: usize = 100;

const DEAD_WORLDS: usize = 100;

/// One document in one frame.
#[derive(Debug)]
pub struct Frame {
    pub id: FrameId,
    pub session: Session,
    /// The isolated world that the probe is in.
    pub world: Context,
    pub doc: DocId,
    pub url: String,
    /// The frame around it, and the element there that holds it.
    pub parent: Option<(Rc<Frame>, NodeId)>,
    pub listeners: crate::listeners::Known,
    /// How `chrome.scripting` knows it, once that has been needed.
    pub document: OnceCell<chrome::FrameInfo>,
    children: RefCell<HashMap<NodeId, FrameId>>,
}

impl Frame {
    /// A frame that the debugger does not know.
    pub fn scripted(document: chrome::FrameInfo, doc: DocId, parent: Option<(Rc<Self>, NodeId)>) -> Self {
        let (id, session, world, listeners, children) = Default::default();
        let url = document.url.clone();
        Self { id, session, world, doc, url, parent, listeners, document: document.into(), children }
    }

    /// This frame's owner, and that frame's, and so on up.
    pub fn owners(&self) -> impl Iterator<Item = &(Rc<Frame>, NodeId)> {
        std::iter::successors(self.parent.as_ref(), |(frame, _)| frame.parent.as_ref())
    }
}

impl GrantedTab {
    pub async fn top(&self) -> Result<Rc<Frame>> {
        self.usable()?;
        let id = self.state().top.clone();
        match self.frame(id, None).await {
            Err(Failure::ForeignFrame) => self.scripted_frame(None).await,
            found => found,
        }
    }

    /// The frame that the element `owner` holds.
    pub async fn child(&self, parent: &Rc<Frame>, owner: NodeId) -> Result<Rc<Frame>> {
        let frame = match self.attached_child(parent, owner).await {
            Err(Failure::ForeignFrame) => self.scripted_frame(Some((parent.clone(), owner))).await,
            found => found,
        }?;
        self.may_enter(&frame.url)?;
        self.sight().borrow_mut().places.insert(frame.doc, (parent.doc, owner));
        Ok(frame)
    }

    async fn attached_child(&self, parent: &Rc<Frame>, owner: NodeId) -> Result<Rc<Frame>> {
        let known = parent.children.borrow().get(&owner).filter(|id| self.state().frames.contains_key(*id)).cloned();
        let id = match known {
            Some(id) => id,
            None => self
                .describe(parent, owner)
                .await?
                .frame_id
                .ok_or(Failure::Unsupported { why: "it holds no document".into() })?,
        };
        parent.children.borrow_mut().insert(owner, id.clone());
        self.frame(id, Some((parent.clone(), owner))).await
    }

    /// The frame that still shows this document.
    pub fn frame_of(&self, doc: DocId) -> LocalBoxFuture<'_, Result<Rc<Frame>>> {
        Box::pin(async move {
            let place = self.sight().borrow().places.get(&doc).copied();
            let frame = match place {
                Some((parent, owner)) => self.child(&self.frame_of(parent).await?, owner).await?,
                None => self.top().await?,
            };
            if frame.doc == doc { Ok(frame) } else { Err(Failure::PageChanged) }
        })
    }

    /// Every frame that can be entered, outer ones first.
    pub async fn all_frames(&self) -> Result<Vec<Rc<Frame>>> {
        let mut frames = vec![self.page().await?];
        let (mut next, mut unsearched) = (0, 0);
        while let Some(frame) = frames.get(next).filter(|_| frames.len() < FRAMES).cloned() {
            let owners = self.ask(&frame, probe::FrameOwners {}).await.unwrap_or_default();
            frames.extend(
                join_all(owners.iter().copied().take(FRAMES).map(|owner| self.child(&frame, owner)))
                    .await
                    .into_iter()
                    .flatten(),
            );
            unsearched += owners.len().saturating_sub(FRAMES);
            next += 1;
        }
        if unsearched > 0 || next < frames.len() {
            self.tell_shortfall(Shortfall::FrameCount { most: FRAMES });
        }
        Ok(frames)
    }

    async fn frame(&self, id: FrameId, parent: Option<(Rc<Frame>, NodeId)>) -> Result<Rc<Frame>> {
        if let Some(frame) = self.state().frames.get(&id) {
            return Ok(frame.clone());
        }
        let (session, url) = self.locate(&id, parent.as_ref().map(|(parent, _)| &**parent)).await?;
        self.may_enter(&url)?;
        let (world, doc) = self.load_probe(&session, &id, &url).await?;
        let (listeners, document, children) = Default::default();
        let frame = Rc::new(Frame { id: id.clone(), session, world, doc, url, parent, listeners, document, children });
        // The frame may have moved on since it was located, so the never list is held against where the probe is.
        self.may_enter(&self.ask(&frame, probe::Parsed { ms: FRAME_MS }).await?)?;
        if self.state().numbered_world(&frame.session, &id, frame.world.id).is_some() {
            self.state_mut().frames.insert(id, frame.clone());
        }
        Ok(frame)
    }

    /// A page that was open while the extension was reloaded or upgraded keeps the old one's world, which is dead.
    async fn load_probe(&self, session: &Session, id: &FrameId, url: &str) -> Result<(Context, DocId)> {
        for _ in 0..DEAD_WORLDS {
            let world = self.isolated_world(session, id, url).await?;
            let (expression, unique_context_id) = (probe::SOURCE.into(), world.unique.clone());
            let loaded = self.send(session, Evaluate { expression, unique_context_id, ..Evaluate::default() }).await?;
            match returned(loaded, "the probe")?.result.value.as_f64() {
                Some(doc) => return Ok((world, doc as DocId)),
                None => self.state_mut().disregard(&world),
            }
        }
        Err(Failure::Unsupported { why: "The page has outlived too many restarts of Tabhand. Reload it.".into() })
    }

    /// A frame's session and address. A frame in its parent's process shares its parent's session.
    async fn locate(&self, id: &FrameId, parent: Option<&Frame>) -> Result<(Session, String)> {
        let mut session = parent.and_then(|parent| parent.session.clone());
        let announced = self.state().session_of(id).is_some();
        for has_own_session in [announced, true] {
            if has_own_session {
                let ready = clock::until(|| self.state().session_of(id).filter(|(_, ready)| *ready));
                session = clock::within(FRAME_MS.into(), ready)
                    .await
                    .ok_or(Failure::timeout("the frame to load", FRAME_MS))?
                    .0;
            }
            if let Some(info) = self.send(&session, GetFrameTree {}).await?.frame_tree.find(id) {
                return match (&info.unreachable_url, parent) {
                    (Some(_), Some(_)) => {
                        Err(Failure::Unsupported { why: "it failed to load, or refuses to be framed".into() })
                    }
                    (None, _) if !info.url.is_empty() && info.url != ":" => Ok((session, info.url.clone())),
                    _ => Ok((session, "about:blank".into())),
                };
            }
        }
        Err(Failure::PageChanged)
    }

    /// The content scripts' world, which alone can open closed shadow roots; else one made through the debugger.
    async fn isolated_world(&self, session: &Session, id: &FrameId, url: &str) -> Result<Context> {
        let existing = || self.state().content_script_world(session, id);
        let is_top = *id == self.state().top;
        if existing().is_none() && !(is_top && url.starts_with("about:")) {
            let target = json!({ "tabId": self.id(), "allFrames": !is_top });
            let wake = json!([{ "target": target, "files": ["probe/wake.js"], "injectImmediately": true }]);
            // The injection waits for every frame, and one that never loads would hold it for ever.
            let injected = async { drop(chrome::run("scripting.executeScript", wake).await) };
            clock::within(FRAME_MS.into(), clock::race(clock::until(|| existing().map(drop)), injected)).await;
        }
        if existing().is_none() {
            // The reply to any command follows the events that were sent before it.
            self.send(session, GetFrameTree {}).await?;
        }
        if let Some(world) = existing() {
            return Ok(world);
        }
        let made = self.send(session, CreateWorld { frame_id: id.clone(), world_name: probe::WORLD }).await?;
        self.state().numbered_world(session, id, made.execution_context_id).ok_or(Failure::PageChanged)
    }
}
