//! The debugger's settings for what a tab emulates.

use serde_json::json;
use tabhand_protocol::args::Throttle;

use super::Reach::{Frames, Tab, Workers};
use super::{Wanted, Wishes};

pub fn want(Wishes { emulation, zoom, media, offline, .. }: &Wishes, wanted: &mut Wanted) {
    let size = emulation.viewport.unwrap_or_default();
    let [width, height] = [size.width, size.height].map(|side| (f64::from(side) * zoom.unwrap_or(1.0)).round() as u32);
    let (density, mobile) = (emulation.device_scale_factor.unwrap_or(0.0), emulation.is_mobile == Some(true));
    if width > 0 || density > 0.0 || mobile {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": density, "mobile": mobile });
        wanted.switch(Tab, "Emulation.setDeviceMetricsOverride", metrics, "Emulation.clearDeviceMetricsOverride");
    }
    if let Some(place) = emulation.geolocation {
        let place = json!({ "latitude": place.latitude, "longitude": place.longitude, "accuracy": place.accuracy.unwrap_or(0.0) });
        wanted.switch(Tab, "Emulation.setGeolocationOverride", place, "Emulation.clearGeolocationOverride");
    }
    let touch = |enabled| json!({ "enabled": enabled });
    wanted.set(Frames, "Emulation.setTouchEmulationEnabled", touch(emulation.has_touch == Some(true)), touch(false));

    let text = |given: &Option<String>| given.clone().unwrap_or_default();
    let agent = |name, language| json!({ "userAgent": name, "acceptLanguage": language });
    let given = agent(text(&emulation.user_agent), text(&emulation.locale));
    wanted.set(Frames, "Emulation.setUserAgentOverride", given, agent(String::new(), String::new()));
    wanted.set(
        Frames,
        "Emulation.setLocaleOverride",
        json!({ "locale": text(&emulation.locale) }),
        json!({ "locale": "" }),
    );
    let zone = json!({ "timezoneId": text(&emulation.timezone) });
    wanted.set(Frames, "Emulation.setTimezoneOverride", zone, json!({ "timezoneId": "" }));
    let rate = json!({ "rate": emulation.cpu_slowdown.unwrap_or(1.0) });
    wanted.set(Frames, "Emulation.setCPUThrottlingRate", rate, json!({ "rate": 1.0 }));

    let [(_, kind), features @ ..] = media.features();
    let features = features.iter().filter(|(_, value)| !value.is_empty());
    let features: Vec<_> = features.map(|(name, value)| json!({ "name": name, "value": value })).collect();
    let normal = json!({ "media": "", "features": [] });
    wanted.set(Frames, "Emulation.setEmulatedMedia", json!({ "media": kind, "features": features }), normal);

    let conditions = |offline, throttle| {
        // The presets of Chrome DevTools: milliseconds, and bytes a second.
        let (latency, down, up) = match throttle {
            Throttle::ThreeG => (2000, 50_000, 50_000),
            Throttle::SlowFourG => (562, 180_000, 84_375),
            Throttle::FastFourG => (165, 1_012_500, 168_750),
            Throttle::None => (0, -1, -1),
        };
        json!({ "offline": offline, "latency": latency, "downloadThroughput": down, "uploadThroughput": up })
    };
    let given = conditions(*offline, emulation.network.unwrap_or_default());
    wanted.set(Workers, "Network.emulateNetworkConditions", given, conditions(false, Throttle::None));
}
