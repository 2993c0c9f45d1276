//! A tab's JavaScript worlds, and the sessions of its cross-site frames and workers.

use super::cdp::overrides::Reach;
use super::cdp::{FrameId, Session};
use super::{Frame, State};
use crate::consent::{self, Site};
use crate::platform::prelude::*;

/// The browser ends the sessions around another extension's frame just before it cuts off the tab's own.
const LATELY_DETACHED: usize = 8;

/// A JavaScript world. Its number is reused by other processes; its unique id is not.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Context {
    pub id: i64,
    pub unique: String,
}

pub struct World {
    session: Session,
    /// Empty in a worker.
    frame: FrameId,
    is_main: bool,
    name: String,
    origin: String,
    context: Context,
}

pub struct Child {
    /// What the worker calls its session: the first id that it had, which lasts through cuts.
    session: String,
    /// The browser's id for it.
    live: String,
    /// For a frame, this is the frame's id.
    target: String,
    is_frame: bool,
    is_ready: bool,
}

chrome::incoming! {
    Created { context: ContextInfo }
    ContextInfo { id: i64, unique_id: String, name: String, origin: String, aux_data: ContextData }
    ContextData { frame_id: FrameId, is_default: bool }
    Destroyed { execution_context_unique_id: String }
    ChildTarget { session_id: String, target_info: TargetInfo }
    TargetInfo { target_id: String, r#type: String }
}

impl State {
    /// The worker's name for a session of the browser's.
    pub(super) fn named(&self, live: Session) -> Session {
        let child = self.children.iter().find(|child| Some(&child.live) == live.as_ref());
        child.map(|child| child.session.clone()).or(live)
    }

    pub(super) fn live<'a>(&'a self, session: &'a str) -> &'a str {
        self.children.iter().find(|child| child.session == session).map_or(session, |child| &child.live)
    }

    /// The browser announces the worlds and children again after a cut. Worlds keep their ids, but sessions do not.
    pub(super) fn lose_worlds(&mut self) {
        self.former_names.extend(
            self.lately_detached.drain(..).chain(self.children.drain(..)).map(|child| (child.target, child.session)),
        );
        self.drop_worlds(|_| true);
    }

    pub(super) fn children_are_ready(&self) -> bool {
        self.children.iter().all(|child| child.is_ready || !child.is_frame)
    }

    pub(super) fn session_is_ready(&mut self, ready: &str) {
        self.children.iter_mut().filter(|child| child.session == ready).for_each(|child| child.is_ready = true);
    }

    /// A cross-site frame's session, and whether it is set up.
    pub fn session_of(&self, frame: &str) -> Option<(Session, bool)> {
        let child = self.children.iter().rev().find(|child| child.target == frame)?;
        Some((Some(child.session.clone()), child.is_ready))
    }

    /// Every session, with how far a setting must reach to be for it.
    pub fn sessions(&self) -> Vec<(Session, Reach)> {
        let depth = |child: &Child| if child.is_frame { Reach::Frames } else { Reach::Workers };
        let children = self.children.iter().map(|child| (Some(child.session.clone()), depth(child)));
        [(None, Reach::Tab)].into_iter().chain(children).collect()
    }

    fn world(&self, session: &Session, frame: &str, wanted: impl Fn(&World) -> bool) -> Option<&World> {
        self.worlds.iter().rev().find(|world| world.session == *session && world.frame == frame && wanted(world))
    }

    /// The page's own world, and its origin.
    pub fn main_world(&self, frame: &Frame) -> Option<(Context, String)> {
        self.world(&frame.session, &frame.id, |world| world.is_main)
            .map(|world| (world.context.clone(), world.origin.clone()))
    }

    /// The own world of a frame that the probe is not in.
    pub fn main_world_in(&self, session: &Session, frame: &str, origin: &str) -> Option<Context> {
        Some(self.world(session, frame, |world| world.is_main && world.origin == origin)?.context.clone())
    }

    pub fn content_script_world(&self, session: &Session, frame: &str) -> Option<Context> {
        let ours = chrome::own_origin();
        Some(self.world(session, frame, |world| !world.is_main && world.origin == ours)?.context.clone())
    }

    pub fn numbered_world(&self, session: &Session, frame: &str, id: i64) -> Option<Context> {
        Some(self.world(session, frame, |world| world.context.id == id)?.context.clone())
    }

    /// The unique ids of the worlds that have this name.
    pub fn worlds_named(&self, session: &Session, name: &str) -> Vec<String> {
        let named = self.worlds.iter().filter(|world| world.session == *session && world.name == name);
        named.map(|world| world.context.unique.clone()).collect()
    }

    /// The site of a frame's document. A sandboxed frame has none.
    pub fn site_of_frame(&self, frame: &str) -> Option<Site> {
        if frame == self.top {
            return self.site.clone()?.ok();
        }
        Site::of(&self.worlds.iter().rev().find(|world| world.frame == frame && world.is_main)?.origin).ok()
    }

    /// The frames whose site `picks` accepts.
    pub fn frames_on(&self, picks: impl Fn(&Site) -> bool) -> Vec<FrameId> {
        let frames = self.worlds.iter().map(|world| &world.frame).chain([&self.top]);
        frames.filter(|frame| self.site_of_frame(frame).is_some_and(|site| picks(&site))).cloned().collect()
    }

    pub fn site_of_context(&self, session: &Session, id: i64) -> Option<Site> {
        self.site_of_frame(&self.worlds.iter().find(|world| world.session == *session && world.context.id == id)?.frame)
    }

    /// The site whose code runs in a world of a frame or a worker. With no world given, it is the session's first.
    pub fn author(&self, session: &Session, context: Option<i64>) -> Option<Site> {
        let mut worlds = self.worlds.iter().filter(|world| world.session == *session);
        let world = match context.filter(|id| *id != 0) {
            Some(id) => worlds.find(|world| world.context.id == id)?,
            None if session.is_none() => return self.site_of_frame(&self.top),
            None => worlds.next()?,
        };
        if world.frame.is_empty() { Site::of(&world.origin).ok() } else { self.site_of_frame(&world.frame) }
    }

    /// Whether a world is the page's own, not another extension's, and not on the never list. With no world given,
    /// that must hold for all of the session's pages.
    pub fn is_open_to_agents(&self, session: &Session, context: Option<i64>) -> bool {
        let mut worlds = self.worlds.iter().filter(|world| world.session == *session);
        let is_own = |world: &World| world.is_main || world.frame.is_empty();
        match context.filter(|id| *id != 0) {
            Some(id) => worlds.any(|world| world.context.id == id && is_own(world) && !consent::bars(&world.origin)),
            None => !worlds.any(|world| consent::bars(&world.origin)),
        }
    }

    pub fn shows_a_barred_frame(&self) -> bool {
        self.worlds.iter().any(|world| consent::bars(&world.origin))
    }

    pub fn disregard(&mut self, dead: &Context) {
        self.drop_worlds(|world| world.context == *dead);
    }

    fn drop_worlds(&mut self, gone: impl Fn(&World) -> bool) {
        self.worlds.retain(|world| !gone(world));
        self.frames.retain(|_, frame| self.worlds.iter().any(|world| world.context == frame.world));
        self.page_tools.keep(|frame| self.worlds.iter().any(|world| world.frame == frame && world.is_main));
    }

    /// Gives a new child's session.
    pub(super) fn world_event(&mut self, session: &Session, method: &str, params: &JsValue) -> Option<String> {
        match method {
            "Target.attachedToTarget" => {
                let ChildTarget { session_id: live, target_info: info } = chrome::from_js(params).ok()?;
                let session = self.former_names.remove(&info.target_id).unwrap_or_else(|| live.clone());
                let is_frame = info.r#type == "iframe";
                self.children.push(Child {
                    session: session.clone(),
                    live,
                    target: info.target_id,
                    is_frame,
                    is_ready: false,
                });
                return Some(session);
            }
            "Target.detachedFromTarget" => {
                let gone = self.named(Some(chrome::from_js::<ChildTarget>(params).ok()?.session_id))?;
                self.lately_detached.extend(self.children.extract_if(.., |child| child.session == gone));
                self.lately_detached.drain(..self.lately_detached.len().saturating_sub(LATELY_DETACHED));
                self.drop_worlds(|world| world.session.as_ref() == Some(&gone));
            }
            "Runtime.executionContextCreated" => {
                let ContextInfo { id, unique_id: unique, name, origin, aux_data } =
                    chrome::from_js::<Created>(params).ok()?.context;
                let ContextData { frame_id: frame, is_default: is_main } = aux_data;
                let context = Context { id, unique };
                self.worlds.push(World { session: session.clone(), frame, is_main, name, origin, context });
            }
            "Runtime.executionContextDestroyed" => {
                let unique = chrome::from_js::<Destroyed>(params).ok()?.execution_context_unique_id;
                self.drop_worlds(|world| world.context.unique == unique);
            }
            "Runtime.executionContextsCleared" => self.drop_worlds(|world| world.session == *session),
            _ => {}
        }
        None
    }
}
