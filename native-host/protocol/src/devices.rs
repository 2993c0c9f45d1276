//! The devices that a tab can pass for. The names and sizes are those that Playwright uses.

use crate::args::{Emulate, Size};
use crate::{Failure, Quoted, listed};

/// Name, the page's part of the screen, pixel density. The name tells the system.
const DEVICES: &[(&str, u32, u32, f64)] = &[
    ("Galaxy S8", 360, 740, 3.0),
    ("Galaxy S9+", 320, 658, 4.5),
    ("Galaxy S24", 360, 780, 3.0),
    ("Galaxy A55", 480, 1040, 2.25),
    ("Galaxy Tab S4", 712, 1138, 2.25),
    ("Galaxy Tab S9", 640, 1024, 2.5),
    ("iPad (gen 7)", 810, 1080, 2.0),
    ("iPad (gen 11)", 656, 944, 2.5),
    ("iPad Mini", 768, 1024, 2.0),
    ("iPad Pro 11", 834, 1194, 2.0),
    ("iPhone SE", 320, 568, 2.0),
    ("iPhone SE (3rd gen)", 375, 667, 2.0),
    ("iPhone 12", 390, 664, 3.0),
    ("iPhone 12 Pro", 390, 664, 3.0),
    ("iPhone 12 Pro Max", 428, 746, 3.0),
    ("iPhone 12 Mini", 375, 629, 3.0),
    ("iPhone 13", 390, 664, 3.0),
    ("iPhone 13 Pro", 390, 664, 3.0),
    ("iPhone 13 Pro Max", 428, 746, 3.0),
    ("iPhone 13 Mini", 375, 629, 3.0),
    ("iPhone 14", 390, 664, 3.0),
    ("iPhone 14 Pro", 393, 660, 3.0),
    ("iPhone 14 Pro Max", 430, 740, 3.0),
    ("iPhone 15", 393, 659, 3.0),
    ("iPhone 15 Pro", 393, 659, 3.0),
    ("iPhone 15 Pro Max", 430, 739, 3.0),
    ("iPhone 16", 393, 659, 3.0),
    ("iPhone 16 Pro", 402, 681, 3.0),
    ("iPhone 16 Pro Max", 440, 763, 3.0),
    ("iPhone 16e", 390, 651, 3.0),
    ("iPhone 17", 402, 681, 3.0),
    ("iPhone Air", 420, 719, 3.0),
    ("iPhone 17 Pro", 402, 681, 3.0),
    ("iPhone 17 Pro Max", 440, 763, 3.0),
    ("iPhone 17e", 390, 651, 3.0),
    ("Pixel 5", 393, 727, 2.75),
    ("Pixel 6", 412, 839, 2.625),
    ("Pixel 6 Pro", 412, 816, 3.5),
    ("Pixel 6a", 412, 839, 2.625),
    ("Pixel 7", 412, 839, 2.625),
    ("Pixel 7 Pro", 412, 816, 3.5),
    ("Pixel 7a", 412, 839, 2.625),
    ("Pixel 8", 412, 839, 2.625),
    ("Pixel 8 Pro", 448, 921, 3.0),
    ("Pixel 8a", 412, 839, 2.625),
    ("Pixel 9", 360, 732, 3.0),
    ("Pixel 9 Pro", 427, 876, 3.0),
    ("Pixel 9 Pro XL", 448, 921, 3.0),
    ("Pixel 10", 360, 732, 3.0),
    ("Pixel 10 Pro", 427, 876, 3.0),
    ("Pixel 10 Pro XL", 448, 921, 3.0),
    ("Moto G4", 360, 640, 3.0),
    ("Desktop Chrome HiDPI", 1280, 720, 2.0),
    ("Desktop Edge HiDPI", 1280, 720, 2.0),
    ("Desktop Chrome", 1280, 720, 1.0),
    ("Desktop Edge", 1280, 720, 1.0),
];

impl Emulate {
    /// The same, with what `device` stands for filled in wherever nothing else was asked for.
    pub fn with_device(&self, chrome_version: &str) -> Result<Self, Failure> {
        let Some(given) = &self.device else { return Ok(self.clone()) };
        let wanted = given.trim().to_lowercase();
        let upright = wanted.trim_end_matches(" landscape");
        let Some(&(name, width, height, density)) =
            DEVICES.iter().find(|(name, ..)| name.eq_ignore_ascii_case(upright))
        else {
            let (given, names) = (Quoted::new(given), listed(DEVICES.iter().map(|(name, ..)| name)));
            let problem = format!("is {given}, but must be one of {names}, with or without \" landscape\"");
            return Err(Failure::argument("device", problem));
        };
        let size = if upright == wanted { Size { width, height } } else { Size { width: height, height: width } };
        let apple = |model| {
            format!(
                "Mozilla/5.0 ({model} OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1"
            )
        };
        let chrome = |platform, mobile| {
            format!(
                "Mozilla/5.0 ({platform}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{chrome_version} {mobile}Safari/537.36"
            )
        };
        let is_mobile = !name.starts_with("Desktop");
        let user_agent = match name {
            _ if !is_mobile => chrome("Windows NT 10.0; Win64; x64", ""),
            _ if name.starts_with("iPhone") => apple("iPhone; CPU iPhone"),
            _ if name.starts_with("iPad") => apple("iPad; CPU"),
            _ => chrome("Linux; Android 10; K", if name.contains(" Tab ") { "" } else { "Mobile " }),
        };
        Ok(Self {
            viewport: self.viewport.or(Some(size)),
            device_scale_factor: self.device_scale_factor.or(Some(density)),
            is_mobile: self.is_mobile.or(Some(is_mobile)),
            has_touch: self.has_touch.or(Some(is_mobile)),
            user_agent: self.user_agent.clone().or(Some(user_agent)),
            ..self.clone()
        })
    }
}
