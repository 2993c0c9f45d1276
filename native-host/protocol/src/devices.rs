//! The devices that a tab can pass for. The names and sizes are those that Playwright uses.

use crate::args::{Emulate, Size};
use crate::{Failure, Quoted, listed};

#[derive(Clone, Copy)]
enum System {
    IPhone,
    IPad,
    Android,
    AndroidTablet,
    Desktop,
}

/// Name, the page's part of the screen, pixel density, system.
const DEVICES: &[(&str, u32, u32, f64, System)] = &[
    ("Galaxy S8", 360, 740, 3.0, System::Android),
    ("Galaxy S9+", 320, 658, 4.5, System::Android),
    ("Galaxy S24", 360, 780, 3.0, System::Android),
    ("Galaxy A55", 480, 1040, 2.25, System::Android),
    ("Galaxy Tab S4", 712, 1138, 2.25, System::AndroidTablet),
    ("Galaxy Tab S9", 640, 1024, 2.5, System::AndroidTablet),
    ("iPad (gen 7)", 810, 1080, 2.0, System::IPad),
    ("iPad (gen 11)", 656, 944, 2.5, System::IPad),
    ("iPad Mini", 768, 1024, 2.0, System::IPad),
    ("iPad Pro 11", 834, 1194, 2.0, System::IPad),
    ("iPhone SE", 320, 568, 2.0, System::IPhone),
    ("iPhone SE (3rd gen)", 375, 667, 2.0, System::IPhone),
    ("iPhone 12", 390, 664, 3.0, System::IPhone),
    ("iPhone 12 Pro", 390, 664, 3.0, System::IPhone),
    ("iPhone 12 Pro Max", 428, 746, 3.0, System::IPhone),
    ("iPhone 12 Mini", 375, 629, 3.0, System::IPhone),
    ("iPhone 13", 390, 664, 3.0, System::IPhone),
    ("iPhone 13 Pro", 390, 664, 3.0, System::IPhone),
    ("iPhone 13 Pro Max", 428, 746, 3.0, System::IPhone),
    ("iPhone 13 Mini", 375, 629, 3.0, System::IPhone),
    ("iPhone 14", 390, 664, 3.0, System::IPhone),
    ("iPhone 14 Pro", 393, 660, 3.0, System::IPhone),
    ("iPhone 14 Pro Max", 430, 740, 3.0, System::IPhone),
    ("iPhone 15", 393, 659, 3.0, System::IPhone),
    ("iPhone 15 Pro", 393, 659, 3.0, System::IPhone),
    ("iPhone 15 Pro Max", 430, 739, 3.0, System::IPhone),
    ("iPhone 16", 393, 659, 3.0, System::IPhone),
    ("iPhone 16 Pro", 402, 681, 3.0, System::IPhone),
    ("iPhone 16 Pro Max", 440, 763, 3.0, System::IPhone),
    ("iPhone 16e", 390, 651, 3.0, System::IPhone),
    ("iPhone 17", 402, 681, 3.0, System::IPhone),
    ("iPhone Air", 420, 719, 3.0, System::IPhone),
    ("iPhone 17 Pro", 402, 681, 3.0, System::IPhone),
    ("iPhone 17 Pro Max", 440, 763, 3.0, System::IPhone),
    ("iPhone 17e", 390, 651, 3.0, System::IPhone),
    ("Pixel 5", 393, 727, 2.75, System::Android),
    ("Pixel 6", 412, 839, 2.625, System::Android),
    ("Pixel 6 Pro", 412, 816, 3.5, System::Android),
    ("Pixel 6a", 412, 839, 2.625, System::Android),
    ("Pixel 7", 412, 839, 2.625, System::Android),
    ("Pixel 7 Pro", 412, 816, 3.5, System::Android),
    ("Pixel 7a", 412, 839, 2.625, System::Android),
    ("Pixel 8", 412, 839, 2.625, System::Android),
    ("Pixel 8 Pro", 448, 921, 3.0, System::Android),
    ("Pixel 8a", 412, 839, 2.625, System::Android),
    ("Pixel 9", 360, 732, 3.0, System::Android),
    ("Pixel 9 Pro", 427, 876, 3.0, System::Android),
    ("Pixel 9 Pro XL", 448, 921, 3.0, System::Android),
    ("Pixel 10", 360, 732, 3.0, System::Android),
    ("Pixel 10 Pro", 427, 876, 3.0, System::Android),
    ("Pixel 10 Pro XL", 448, 921, 3.0, System::Android),
    ("Moto G4", 360, 640, 3.0, System::Android),
    ("Desktop Chrome HiDPI", 1280, 720, 2.0, System::Desktop),
    ("Desktop Edge HiDPI", 1280, 720, 2.0, System::Desktop),
    ("Desktop Chrome", 1280, 720, 1.0, System::Desktop),
    ("Desktop Edge", 1280, 720, 1.0, System::Desktop),
];

impl Emulate {
    /// The same, with what `device` stands for filled in wherever nothing else was asked for.
    pub fn with_device(&self, chrome_version: &str) -> Result<Self, Failure> {
        let Some(given) = &self.device else { return Ok(self.clone()) };
        let wanted = given.trim().to_lowercase();
        let upright = wanted.trim_end_matches(" landscape");
        let Some(&(_, width, height, density, system)) =
            DEVICES.iter().find(|(name, ..)| name.eq_ignore_ascii_case(upright))
        else {
            let names: Vec<_> = DEVICES.iter().map(|(name, ..)| name).collect();
            let problem = format!(
                "is {}, but must be one of {}, with or without \" landscape\"",
                Quoted::new(given),
                listed(&names)
            );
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
        let user_agent = match system {
            System::IPhone => apple("iPhone; CPU iPhone"),
            System::IPad => apple("iPad; CPU"),
            System::Android => chrome("Linux; Android 10; K", "Mobile "),
            System::AndroidTablet => chrome("Linux; Android 10; K", ""),
            System::Desktop => chrome("Windows NT 10.0; Win64; x64", ""),
        };
        let is_mobile = !matches!(system, System::Desktop);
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
