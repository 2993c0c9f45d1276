//! Filming a tab. A service worker has no video encoder, but a lossy WebP picture is a VP8 key frame.

use std::rc::{Rc, Weak};

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::FutureExt;
use tabhand_protocol::args::{ImageType, Size};
use tabhand_protocol::{Image, Level, Video};
use wasm_bindgen::JsValue;

use crate::debugger::Attachment;
use crate::holdings::{self, Holding};
use crate::{canvas, chrome, clock};

/// The most bytes of Base64 in one video.
const LARGEST: usize = 64 << 20;

chrome::incoming! {
    Frame { data: String, session_id: i64, metadata: Metadata }
    Metadata { device_width: f64, device_height: f64 }
}

/// A picture of the tab, and where the agent's mouse is as parts of its width and height.
#[derive(Clone)]
struct Shot {
    ms: u32,
    base64: String,
    mouse: Option<(f64, f64)>,
}

pub struct Filming {
    pub video: Video,
    shows_mouse: bool,
    began: f64,
    bytes: usize,
    /// The newest picture that is not yet a frame. Those that come faster than the frame rate replace it.
    waiting: Option<Shot>,
    is_encoding: bool,
}

impl Filming {
    pub fn start(holding: &Rc<Holding>, video: Video, fps: u32, shows_mouse: bool) {
        let film = Self { video, shows_mouse, began: clock::now(), bytes: 0, waiting: None, is_encoding: false };
        let began = film.began;
        holding.film.replace(Some(film));
        wasm_bindgen_futures::spawn_local(encode(Rc::downgrade(holding), began, fps).map(drop));
    }

    pub fn shoot(&mut self, base64: String, mouse: Option<(f64, f64)>) {
        self.waiting = Some(Shot { ms: self.ms(), base64, mouse: mouse.filter(|_| self.shows_mouse) });
        clock::wake();
    }

    pub fn ms(&self) -> u32 {
        (clock::now() - self.began) as u32
    }

    pub fn has_caught_up(&self) -> bool {
        self.waiting.is_none() && !self.is_encoding
    }
}

/// Makes frames for as long as the film that began at `began` runs.
async fn encode(holding: Weak<Holding>, began: f64, fps: u32) -> Option<()> {
    let with_film = |with: &mut dyn FnMut(&mut Filming)| {
        holding.upgrade()?.film.borrow_mut().as_mut().filter(|film| film.began == began).map(with)
    };
    loop {
        let next = clock::until(|| {
            let mut next = None;
            let runs = with_film(&mut |film| {
                next = film.waiting.take().map(|shot| (shot, film.video.size));
                film.is_encoding = next.is_some();
            });
            (runs.is_none() || next.is_some()).then_some(next)
        });
        let (shot, size) = next.await?;
        let pace = clock::Deadline::after(1000.0 / f64::from(fps));
        let mut frame = draw(&shot, size).await;
        with_film(&mut |film| {
            film.bytes += frame.as_ref().map_or(0, String::len);
            film.video.overflowed = film.bytes > LARGEST;
            if let Some(frame) = frame.take().filter(|_| !film.video.overflowed) {
                // The first frame also stands for the moment that it took to come.
                film.video.frames.push((if film.video.frames.is_empty() { 0 } else { shot.ms }, frame));
            }
            film.is_encoding = false;
        })?;
        clock::wake();
        clock::sleep(pace.left()).await;
    }
}

async fn draw(shot: &Shot, Size { width, height }: Size) -> Option<String> {
    let into = Image { kind: ImageType::Webp, width, height, base64: String::new() };
    Some(canvas::letterbox(&BASE64_STANDARD.decode(&shot.base64).ok()?, into, shot.mouse).await.ok()?.base64)
}

/// Takes a picture from the screencast. Gives the number to acknowledge it by, if a film wants more.
pub fn frame(attachment: &Attachment, params: &JsValue) -> Option<i64> {
    let filming: Vec<_> =
        holdings::of_tab(attachment.tab).into_iter().filter(|holding| holding.film.borrow().is_some()).collect();
    let Frame { data, session_id, metadata } = filming.first().and_then(|_| chrome::from_js(params).ok())?;
    let state = attachment.state.borrow();
    // The next page can be on screen before the event that tells of it, so nothing is filmed while one is awaited.
    let is_leaving = state.loads.get(&state.top).is_some_and(|load| load.stage == crate::debugger::Stage::Requested);
    let site = state.site.clone().and_then(Result::ok).filter(|_| !state.shows_a_barred_frame() && !is_leaving);
    let at = state.pointer.at;
    let mouse = (at != Default::default()).then(|| (at.x / metadata.device_width, at.y / metadata.device_height));
    for holding in filming.iter().filter(|holding| site.as_ref().is_some_and(|site| holding.may(Level::Look, site))) {
        holding
            .film
            .borrow_mut()
            .iter_mut()
            .filter(|film| !film.video.overflowed)
            .for_each(|film| film.shoot(data.clone(), mouse));
    }
    Some(session_id)
}
