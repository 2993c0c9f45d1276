use image::{ImageFormat, Rgb, RgbImage};
use tabhand_tests::{Agent, Browser, BrowserOptions, Level, Reply, Shared, json};

pub const RED: Rgb<u8> = Rgb([255, 0, 0]);
pub const GREEN: Rgb<u8> = Rgb([0, 255, 0]);

/// A red box near the top of a tall page, and a green one at its very end.
const PAGE: &str = r#"<body style="margin: 0; height: 3000px"><button>Buy</button>
    <div id=red style="position: absolute; left: 200px; top: 300px; width: 120px; height: 80px; background: red"></div>
    <div id=green style="position: absolute; left: 40px; top: 2900px; width: 200px; height: 100px; background: lime"></div>"#;

#[track_caller]
pub fn decode(reply: &Reply) -> RgbImage {
    let [image] = reply.images.as_slice() else { panic!("not one image in {reply}") };
    let format = ImageFormat::from_mime_type(&image.mime).unwrap();
    let picture = image::load_from_memory_with_format(&image.bytes, format).unwrap().into_rgb8();
    let (width, height) = picture.dimensions();
    assert!(
        width.max(height) <= 2000 && reply.text.contains(&format!("{width}×{height} px")),
        "{width}×{height}: {reply}"
    );
    picture
}

/// The middle of the pixels that have this colour.
#[track_caller]
pub fn centre_of(picture: &RgbImage, colour: Rgb<u8>) -> (f64, f64) {
    let matching = picture.enumerate_pixels().filter(|(_, _, pixel)| **pixel == colour);
    let (x, y, count) =
        matching.fold((0.0, 0.0, 0.0), |sum, (x, y, _)| (sum.0 + f64::from(x), sum.1 + f64::from(y), sum.2 + 1.0));
    assert!(count > 0.0, "no pixel is {colour:?}");
    (x / count + 0.5, y / count + 0.5)
}

#[track_caller]
fn check_near(what: &str, (x, y): (f64, f64), expected: (f64, f64)) {
    assert!((x - expected.0).abs() <= 2.0 && (y - expected.1).abs() <= 2.0, "{what} is {x},{y}, not {expected:?}");
}

fn size(picture: &RgbImage) -> (f64, f64) {
    (picture.width().into(), picture.height().into())
}

fn check_geometry(browser: BrowserOptions, pixel_ratio: f64) {
    let shared = Shared::with(browser, Agent::options(), Level::Look, PAGE);
    let take = |arguments| decode(&shared.ok("take_screenshot", arguments));
    shared.tab.eval("scrollTo(0, 100)");
    check_near("the red box", centre_of(&take(json!({})), RED), (260.0, 240.0));

    let whole = take(json!({ "fullPage": true }));
    let scale = size(&whole).1 / 3000.0;
    check_near("the red box", centre_of(&whole, RED), (260.0 * scale, 340.0 * scale));
    check_near("the green box", centre_of(&whole, GREEN), (140.0 * scale, 2950.0 * scale));
    shared.tab.holds("Math.round(scrollY)", 100);

    for (scale, factor) in [("css", 1.0), ("device", pixel_ratio)] {
        let element = take(json!({ "target": "#green", "scale": scale }));
        check_near("the element's size", size(&element), (200.0 * factor, 100.0 * factor));
        let corners = [(2, 2), (element.width() - 3, element.height() - 3)];
        assert_eq!(corners.map(|corner| element[corner]), [GREEN; 2]);
    }
}

#[test]
fn the_viewport_an_element_and_the_whole_page() {
    check_geometry(Browser::options(), 1.0);
}

#[test]
fn the_same_at_80_percent_zoom() {
    check_geometry(Browser::options().zoom(0.8), 0.8);
}

#[test]
fn the_same_at_150_percent_zoom_and_pixel_ratio_2() {
    check_geometry(Browser::options().zoom(1.5).flag("--force-device-scale-factor=2"), 3.0);
}

#[test]
fn formats_labels_and_files() {
    let shared = Shared::new(Level::Look, PAGE);
    let take = |arguments| shared.ok("take_screenshot", arguments);
    let plain = decode(&take(json!({})).has("(scale 1)"));
    for kind in ["jpeg", "webp"] {
        let reply = take(json!({ "type": kind }));
        assert_eq!(reply.images[0].mime, format!("image/{kind}"));
        assert!(matches!(decode(&reply)[(260, 340)], Rgb([240..=255, 0..=15, 0..=15])));
    }
    assert!(decode(&take(json!({ "labels": true }))) != plain, "no label was drawn");
    assert!(decode(&take(json!({}))) == plain, "the labels stayed on the page");

    take(json!({ "fullPage": true })).has("(scale 0.66");
    assert!(take(json!({ "fullPage": true, "filename": "page.png" })).has("Saved").images.is_empty());
    assert_eq!(image::image_dimensions(shared.folder().join("page.png")).unwrap().1, 3000);
}
