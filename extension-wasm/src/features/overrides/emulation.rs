//! The debugger's settings for what a tab emulates.

use serde_json::json;
use tabhand_protocol::args::{Position, Throttle};

use crate::debugger::cdp;
use crate::debugger::cdp::overrides::Reach::{Frames, Tab, Workers};
use crate::debugger::cdp::overrides::Wanted;
use crate::features::Overrides;

pub fn want(Overrides { emulation, zoom, media, offline, .. }: &Overrides, wanted: &mut Wanted) {
    let size = emulation.viewport.unwrap_or_default();
    let [width, height] = [size.width, size.height].map(|side| (f64::from(side) * zoom.unwrap_or(1.0)).round() as u32);
    let (device_scale_factor, mobile) =
        (emulation.device_scale_factor.unwrap_or(0.0), emulation.is_mobile == Some(true));
    if width > 0 || device_scale_factor > 0.0 || mobile {
        wanted.set(Tab, cdp::SetMetrics { width, height, device_scale_factor, mobile }, cdp::ClearMetrics {});
    }
    if let Some(Position { latitude, longitude, accuracy }) = emulation.geolocation {
        let accuracy = accuracy.unwrap_or(0.0);
        wanted.set(Tab, cdp::SetGeolocation { latitude, longitude, accuracy }, cdp::ClearGeolocation {});
    }
    wanted.set(Frames, cdp::SetTouch { enabled: emulation.has_touch == Some(true) }, cdp::SetTouch::default());

    let [user_agent, locale, timezone_id] =
        [&emulation.user_agent, &emulation.locale, &emulation.timezone].map(|given| given.clone().unwrap_or_default());
    wanted.set(Frames, cdp::SetUserAgent { user_agent, accept_language: locale.clone() }, cdp::SetUserAgent::default());
    wanted.set(Frames, cdp::SetLocale { locale }, cdp::SetLocale::default());
    wanted.set(Frames, cdp::SetTimezone { timezone_id }, cdp::SetTimezone::default());
    wanted.set(Frames, cdp::SetCpuRate { rate: emulation.cpu_slowdown.unwrap_or(1.0) }, cdp::SetCpuRate { rate: 1.0 });

    let [(_, media), features @ ..] = media.features();
    let features = features.iter().filter(|(_, value)| !value.is_empty());
    let features = features.map(|(name, value)| json!({ "name": name, "value": value })).collect();
    wanted.set(Frames, cdp::SetMedia { media: media.to_string(), features }, cdp::SetMedia::default());

    let conditions = |offline, throttle| {
        // The presets of Chrome DevTools: milliseconds, and bytes a second.
        let (latency, download_throughput, upload_throughput) = match throttle {
            Throttle::ThreeG => (2000, 50_000, 50_000),
            Throttle::SlowFourG => (562, 180_000, 84_375),
            Throttle::FastFourG => (165, 1_012_500, 168_750),
            Throttle::None => (0, -1, -1),
        };
        cdp::SetConditions { offline, latency, download_throughput, upload_throughput }
    };
    let given = conditions(*offline, emulation.network.unwrap_or_default());
    wanted.set(Workers, given, conditions(false, Throttle::None));
}
