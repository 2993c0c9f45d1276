//! Crops, scales and labels a screenshot or a video frame. It is done here, so that nothing is drawn in the page.

use base64::prelude::{BASE64_STANDARD, Engine};
use js_sys::{Array, Uint8Array};
use tabhand_protocol::{Image, Ref};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ImageBitmap, ImageEncodeOptions, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use super::Result;
use super::chrome::global;

const LABEL_COLOUR: &str = "#d6006e";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn around(points: impl Iterator<Item = (f64, f64)>) -> Self {
        let grow = |[x, y, right, bottom]: [f64; 4], at: (f64, f64)| {
            [x.min(at.0), y.min(at.1), right.max(at.0), bottom.max(at.1)]
        };
        let [x, y, right, bottom] = points.fold([f64::MAX, f64::MAX, f64::MIN, f64::MIN], grow);
        Self { x, y, width: right - x, height: bottom - y }
    }

    pub fn moved(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }

    pub fn scaled(self, by: f64) -> Self {
        Self { x: self.x * by, y: self.y * by, width: self.width * by, height: self.height * by }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) =
            ((self.x + self.width).min(other.x + other.width), (self.y + self.height).min(other.y + other.height));
        (right - x >= 0.5 && bottom - y >= 0.5).then_some(Self { x, y, width: right - x, height: bottom - y })
    }
}

/// A canvas of the size of `into`, and the picture that is to be drawn on it.
struct Easel {
    bitmap: ImageBitmap,
    canvas: OffscreenCanvas,
    pen: OffscreenCanvasRenderingContext2d,
    into: Image,
}

impl Easel {
    async fn new(picture: &[u8], into: Image) -> Result<Self, JsValue> {
        let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(picture)))?;
        let bitmap = JsFuture::from(global().create_image_bitmap_with_blob(&blob)?).await?.unchecked_into();
        let canvas = OffscreenCanvas::new(into.width, into.height)?;
        let pen: OffscreenCanvasRenderingContext2d = canvas.get_context("2d")?.ok_or("no canvas")?.unchecked_into();
        js_sys::Reflect::set(&pen, &"imageSmoothingQuality".into(), &"high".into())?;
        Ok(Self { bitmap, canvas, pen, into })
    }

    fn whole(&self) -> Rect {
        Rect { x: 0.0, y: 0.0, width: self.into.width.into(), height: self.into.height.into() }
    }

    fn draw(&self, from: Rect, to: Rect) -> Result<(), JsValue> {
        self.pen.draw_image_with_image_bitmap_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
            &self.bitmap, from.x, from.y, from.width, from.height, to.x, to.y, to.width, to.height,
        )
    }

    async fn finish(self) -> Result<Image, JsValue> {
        self.bitmap.close();
        let options = ImageEncodeOptions::new();
        options.set_type(self.into.kind.mime());
        options.set_quality(0.8);
        let encoded: Blob = JsFuture::from(self.canvas.convert_to_blob_with_options(&options)?).await?.unchecked_into();
        let bytes = JsFuture::from(encoded.array_buffer()).await?;
        Ok(Image { base64: BASE64_STANDARD.encode(Uint8Array::new(&bytes).to_vec()), ..self.into })
    }
}

/// Fits an encoded picture into `into`, on grey, with grey over `covers` and a dot at `mouse`.
/// Both are in parts of the picture's sides.
pub async fn letterbox(
    picture: &[u8],
    into: Image,
    covers: &[Rect],
    mouse: Option<(f64, f64)>,
) -> Result<Image, JsValue> {
    let easel = Easel::new(picture, into).await?;
    let (pen, whole) = (&easel.pen, easel.whole());
    let from = Rect { width: easel.bitmap.width().into(), height: easel.bitmap.height().into(), ..whole };
    let to = from.scaled((whole.width / from.width).min(whole.height / from.height));
    pen.set_fill_style_str("#808080");
    pen.fill_rect(0.0, 0.0, whole.width, whole.height);
    easel.draw(from, to)?;
    for Rect { x, y, width, height } in covers {
        let (left, top) = ((x * to.width).floor(), (y * to.height).floor());
        pen.fill_rect(left, top, (width * to.width).ceil() + 1.0, (height * to.height).ceil() + 1.0);
    }
    if let Some((x, y)) = mouse {
        pen.set_fill_style_str(LABEL_COLOUR);
        pen.arc(x * to.width, y * to.height, 7.0, 0.0, std::f64::consts::TAU)?;
        pen.fill();
    }
    easel.finish().await
}

/// Draws the part `from` of an encoded picture into `into`, whose size and type say what is wanted.
pub async fn redraw(picture: &[u8], from: Rect, into: Image, labels: &[(Ref, Rect)]) -> Result<Image, JsValue> {
    let easel = Easel::new(picture, into).await?;
    easel.draw(from, easel.whole())?;
    let pen = &easel.pen;
    pen.set_font("bold 11px monospace");
    pen.set_stroke_style_str(LABEL_COLOUR);
    for (reference, place) in labels {
        let text = reference.to_string();
        let (x, y) = (place.x.max(0.0), (place.y - 12.0).max(0.0));
        pen.stroke_rect(place.x, place.y, place.width, place.height);
        pen.set_fill_style_str(LABEL_COLOUR);
        pen.fill_rect(x, y, 4.0 + 6.7 * text.len() as f64, 12.0);
        pen.set_fill_style_str("#fff");
        pen.fill_text(&text, x + 2.0, y + 10.0)?;
    }
    easel.finish().await
}
