//! Keeps secret fields out of pictures. `extension/probe/cover.js` paints over them.

use futures::future::LocalBoxFuture;
use tabhand_protocol::Shortfall;
use tabhand_snapshot::{DocId, Dom, Key, Node, NodeId};

use super::frames;
use crate::access::{Cleanup, GrantedTab};
use crate::debugger::cdp::probe::Point;
use crate::debugger::{Frame, probe};
use crate::platform::canvas::Rect;
use crate::platform::prelude::*;

/// How often a picture is taken of a page whose secret fields keep changing.
const ATTEMPTS: usize = 4;

/// How long a frame gets to list its fields, and to paint its covers. After that it is covered whole.
const LISTING_MS: f64 = 2500.0;
const PAINTING_MS: u32 = 1500;

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Screen,
    Print,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Filled,
    Empty,
    /// A frame whose fields are unknown.
    Frame,
}

#[derive(Clone)]
struct Secret {
    frame: Rc<Frame>,
    id: NodeId,
    kind: Kind,
    /// In its frame's viewport, if it is rendered.
    bounds: Option<[i32; 4]>,
}

impl Secret {
    fn key(&self) -> Key {
        Key { doc: self.frame.doc, node: self.id }
    }
}

/// One search of a tab for its secret fields.
struct Search<'a> {
    tab: &'a GrantedTab,
    medium: Medium,
    /// What is covered anyway, so that a frame among it need not be waited for again.
    known: &'a [Secret],
}

impl Search<'_> {
    /// The secrets in a frame and in those inside it, and the part of its viewport that is on screen.
    fn within<'a>(&'a self, frame: &'a Rc<Frame>) -> LocalBoxFuture<'a, Result<(Vec<Secret>, [f64; 4])>> {
        Box::pin(async move {
            let fields = self.tab.ask(frame, probe::GatherFields {}).await?;
            let dom = Dom::new(fields.facts);
            let secret = |node: Node, kind| {
                let bounds = node.bounds().filter(|_| node.is_rendered());
                Secret { frame: frame.clone(), id: node.key().node, kind, bounds }
            };
            let kind = |node: Node| if node.unmasked_value().trim().is_empty() { Kind::Empty } else { Kind::Filled };
            let mut secrets: Vec<_> =
                dom.nodes().filter(|node| self.is_secret(*node)).map(|node| secret(node, kind(node))).collect();
            // What is hidden on screen may show in print.
            let owners =
                dom.nodes().filter(|node| node.is_frame() && (node.is_rendered() || self.medium == Medium::Print));
            secrets.extend(join_all(owners.map(|owner| self.inside(secret(owner, Kind::Frame)))).await.concat());
            Ok((secrets, fields.view))
        })
    }

    fn is_secret(&self, node: Node) -> bool {
        let typed = self.tab.call().agent.typed_secrets.borrow();
        node.is_secret() || (node.is_field() && typed.iter().any(|secret| node.unmasked_value().contains(secret)))
    }

    async fn inside(&self, owner: Secret) -> Vec<Secret> {
        if self.known.iter().any(|known| known.key() == owner.key()) {
            return vec![owner];
        }
        let search = async { self.within(&frames::child(self.tab, &owner.frame, owner.id).await?).await };
        match clock::within(LISTING_MS, search).await {
            Some(Ok((secrets, _))) => secrets,
            // It shows an image, a PDF or an error page.
            Some(Err(Failure::Unsupported { .. })) => Vec::new(),
            _ => vec![owner],
        }
    }
}

/// The covers of one picture. They are lifted when this is dropped, whatever has become of the call.
struct Covers<'a> {
    tab: &'a GrantedTab,
    /// The request for each frame, but for its `ids` and `patience`.
    request: probe::Cover,
    frames: Vec<Rc<Frame>>,
}

impl Covers<'_> {
    async fn put(&mut self, top: &Frame, secrets: &[Secret]) -> Result<()> {
        let mut pending: Vec<_> = secrets.iter().map(|secret| (secret.frame.clone(), secret.id)).collect();
        while let Some((frame, _)) = pending.last().cloned() {
            let ids = pending.extract_if(.., |(other, _)| other.doc == frame.doc).map(|(_, id)| id).collect();
            // A screenshot waits for the page's own process to paint, but takes what another painted last.
            let patience = if frame.session == top.session || self.request.printing { 0 } else { PAINTING_MS };
            if !self.frames.iter().any(|covered| covered.doc == frame.doc) {
                self.frames.push(frame.clone());
            }
            if !self.tab.ask(&frame, probe::Cover { ids, patience, ..self.request.clone() }).await? {
                pending.extend(frame.parent.clone());
            }
        }
        Ok(())
    }

    /// Whether all of them have held.
    async fn lift(mut self) -> bool {
        let lift = |frame| self.tab.ask(frame, probe::Uncover { picture: self.request.picture.clone() });
        let answers = join_all(self.frames.iter().map(|frame| lift(frame))).await;
        if answers.iter().all(Result::is_ok) {
            self.frames.clear();
        }
        answers.iter().all(|held| *held == Ok(true))
    }
}

impl Drop for Covers<'_> {
    fn drop(&mut self) {
        for frame in &self.frames {
            self.tab.clean_up(Cleanup::Covers(frame.clone(), self.request.picture.clone()));
        }
    }
}

/// Takes a picture while the secret fields are painted over. One that may show a secret is thrown away.
pub async fn picture<T>(tab: &GrantedTab, medium: Medium, take: impl AsyncFn() -> Result<T>) -> Result<T> {
    let top = frames::page(tab).await?;
    let search = async |known: &[Secret]| {
        let (mut secrets, _) = Search { tab, medium, known }.within(&top).await?;
        secrets.retain(|secret| secret.kind != Kind::Empty);
        Ok::<_, Failure>(secrets)
    };
    let (mut secrets, mut blank) = (search(&[]).await?, false);
    for _ in 0..ATTEMPTS {
        let (picture, printing) = (chrome::random_id(), medium == Medium::Print);
        let request = probe::Cover { picture, blank, printing, ..Default::default() };
        let mut covers = Covers { tab, request, frames: Vec::new() };
        if covers.put(&top, &secrets).await.is_err() {
            secrets = search(&secrets).await?;
            continue;
        }
        tab.may_enter_all_frames().await?;
        let picture = take().await?;
        let held = covers.lift().await;
        // The picture could be of the next page before any event has told of it. The old document cannot answer then.
        let now = search(&secrets).await?;
        tab.may_enter_all_frames().await?;
        if held && now.iter().all(|secret| secrets.iter().any(|covered| covered.key() == secret.key())) {
            let count = |kind| secrets.iter().filter(|secret| secret.kind == kind && secret.bounds.is_some()).count();
            let (fields, frames) = (count(Kind::Filled), count(Kind::Frame));
            if fields + frames > 0 {
                tab.call().tell(Event::Incomplete(Shortfall::Covered { fields, frames }));
            }
            return Ok(picture);
        }
        (secrets, blank) = (now, blank || !held);
    }
    let why = "No picture was kept: the page's secret fields could not be painted over. browser_snapshot masks them.";
    Err(Failure::unsupported(why))
}

/// Where a tab's secret fields are at one moment. Empty ones count, since they can be filled at any other.
#[derive(PartialEq)]
pub struct Places {
    doc: DocId,
    /// In parts of the screen's width and height.
    pub boxes: Vec<Rect>,
}

pub async fn places(tab: &GrantedTab) -> Result<Places> {
    let top = frames::top(tab).await?;
    let (secrets, [left, top_edge, width, height]) =
        Search { tab, medium: Medium::Screen, known: &[] }.within(&top).await?;
    let mut boxes = Vec::new();
    for (secret, [x, y, across, down]) in
        secrets.iter().filter_map(|secret| Some((secret, secret.bounds?.map(f64::from))))
    {
        let corners = [x - 2.0, x + across + 2.0].map(|x| [y - 2.0, y + down + 2.0].map(|y| Point { x, y }));
        let mut points = corners.concat();
        for (parent, owner) in secret.frame.owners() {
            points = tab.ask(parent, probe::Project { id: *owner, points }).await?;
        }
        boxes.push(Rect::around(points.iter().map(|at| ((at.x - left) / width, (at.y - top_edge) / height))));
    }
    Ok(Places { doc: top.doc, boxes })
}
