//! Recording a video of a tab. A service worker has no video encoder, but a lossy WebP picture is a VP8 key frame.

use std::rc::{Rc, Weak};

use base64::prelude::{BASE64_STANDARD, Engine};
use tabhand_protocol::args::{ImageType, Size};
use tabhand_protocol::{Image, Level, Video};
use wasm_bindgen::JsValue;

use crate::access::{self, GrantedTab};
use crate::debugger::{self, Attachment, Connection, cdp, probe};
use crate::features::{TabState, tab_state};
use crate::page::covers::{self, Places};
use crate::page::frames;
use crate::platform::{Result, canvas, chrome, clock};

/// How far the screen can lag behind the page.
const LAG_MS: f64 = 200.0;

/// The most bytes of Base64 in one video.
const LARGEST: usize = 64 << 20;

chrome::incoming! {
    Frame { data: String, session_id: i64, metadata: Metadata }
    Metadata { device_width: f64, device_height: f64, timestamp: f64 }
}

/// A picture of the tab, and where the agent's mouse is as parts of its width and height.
struct Shot {
    tab: GrantedTab,
    /// With the time at which it was on screen. `None` asks for a screenshot.
    base64: Option<(String, f64)>,
    mouse: Option<(f64, f64)>,
}

pub struct VideoRecorder {
    pub video: Video,
    tab: GrantedTab,
    shows_mouse: bool,
    began: f64,
    bytes: usize,
    /// The newest picture that is not yet a frame. Those that come faster than the frame rate replace it.
    waiting: Option<Shot>,
    is_encoding: bool,
}

impl VideoRecorder {
    pub fn start(tab: &GrantedTab, video: Video, fps: u32, shows_mouse: bool) {
        let (tab_state, began) = (tab_state::of(tab), clock::now());
        let recorder =
            Self { video, tab: tab.clone(), shows_mouse, began, bytes: 0, waiting: None, is_encoding: false };
        tab_state.video.replace(Some(recorder));
        clock::spawn(encode(Rc::downgrade(&tab_state), began, fps));
    }

    pub fn ask_for_screenshot(&mut self, tab: &GrantedTab) {
        self.waiting = Some(Shot { tab: tab.clone(), base64: None, mouse: None });
        clock::wake();
    }

    pub fn ms(&self) -> u32 {
        (clock::now() - self.began) as u32
    }

    pub fn has_caught_up(&self) -> bool {
        self.waiting.is_none() && !self.is_encoding
    }
}

/// Makes frames for as long as the video that began at `began` runs.
async fn encode(tab_state: Weak<TabState>, began: f64, fps: u32) -> Option<()> {
    let with_video = |with: &mut dyn FnMut(&mut VideoRecorder)| {
        tab_state.upgrade()?.video.borrow_mut().as_mut().filter(|recorder| recorder.began == began).map(with)
    };
    let mut steady = None;
    loop {
        let next = clock::until(|| {
            let mut next = None;
            let runs = with_video(&mut |recorder| {
                next = recorder.waiting.take().map(|shot| (shot, recorder.ms(), recorder.video.size));
                recorder.is_encoding = next.is_some();
            });
            (runs.is_none() || next.is_some()).then_some(next)
        });
        let (shot, ms, size) = next.await?;
        let pace = clock::Deadline::after(1000.0 / f64::from(fps));
        let mut frame = draw(shot, size, &mut steady).await;
        with_video(&mut |recorder| {
            recorder.bytes += frame.as_ref().map_or(0, String::len);
            recorder.video.overflowed = recorder.bytes > LARGEST;
            if let Some(frame) = frame.take().filter(|_| !recorder.video.overflowed) {
                // The first frame also stands for the moment that it took to come.
                recorder.video.frames.push((if recorder.video.frames.is_empty() { 0 } else { ms }, frame));
            }
            recorder.is_encoding = false;
        })?;
        clock::wake();
        clock::sleep(pace.left()).await;
    }
}

/// Makes a frame with the secret fields painted over, from a picture before and after which they were in the same
/// places. `steady` is where they were last found, and since when they have been there.
async fn draw(shot: Shot, Size { width, height }: Size, steady: &mut Option<(Places, f64)>) -> Option<String> {
    let (tab, earlier) = (&shot.tab, steady.take());
    // Getting the debugger back would disturb the person, which only a call may do.
    (tab.state().connection == Connection::Open).then_some(())?;
    if earlier.as_ref().is_some_and(|(places, _)| !places.boxes.is_empty()) {
        // The page hears of scrolling only after it shows.
        tab.ask(&*frames::top(tab).await.ok()?, probe::NextFrame {}).await.ok()?;
    }
    let places = covers::places(tab).await.ok()?;
    let since = earlier.filter(|(earlier, _)| *earlier == places).map_or(clock::now(), |(_, since)| since);
    let base64 = match shot.base64 {
        Some((base64, shown)) if shown >= since + LAG_MS => base64,
        _ => {
            tab.may_enter_all_frames().await.ok()?;
            let capture = cdp::Capture { format: ImageType::Jpeg, quality: Some(85), ..Default::default() };
            let base64 = tab.send(&None, capture).await.ok()?.data;
            tab.may_enter_all_frames().await.ok()?;
            (covers::places(tab).await.ok()? == places).then_some(base64)?
        }
    };
    let (places, _) = steady.insert((places, since));
    let into = Image { kind: ImageType::Webp, width, height, base64: String::new() };
    Some(canvas::letterbox(&BASE64_STANDARD.decode(base64).ok()?, into, &places.boxes, shot.mouse).await.ok()?.base64)
}

/// Takes a picture from the screencast. Gives the number to acknowledge it by, if a video wants more.
pub fn frame(attachment: &Rc<Attachment>, params: &JsValue) -> Option<i64> {
    let filming: Vec<_> =
        tab_state::of_tab(attachment.tab).into_iter().filter(|tab_state| tab_state.video.borrow().is_some()).collect();
    let Frame { data, session_id, metadata } = filming.first().and_then(|_| chrome::from_js(params).ok())?;
    let state = attachment.state.borrow();
    // The next page can be on screen before the event that tells of it, so nothing is recorded while one is awaited.
    let is_leaving = state.loads.get(&state.top).is_some_and(|load| load.stage == debugger::Stage::Requested);
    let site = state.site.clone().and_then(Result::ok).filter(|_| !state.shows_a_barred_frame() && !is_leaving);
    let at = state.pointer.at;
    let mouse = (at != Default::default()).then(|| (at.x / metadata.device_width, at.y / metadata.device_height));
    for tab_state in
        filming.iter().filter(|tab_state| site.as_ref().is_some_and(|site| tab_state.may(Level::Look, site)))
    {
        for recorder in tab_state.video.borrow_mut().iter_mut().filter(|recorder| !recorder.video.overflowed) {
            let base64 = Some((data.clone(), clock::now().min(metadata.timestamp * 1000.0)));
            let mouse = mouse.filter(|_| recorder.shows_mouse);
            recorder.waiting = access::reattached(&recorder.tab, attachment).map(|tab| Shot { tab, base64, mouse });
        }
        clock::wake();
    }
    Some(session_id)
}
