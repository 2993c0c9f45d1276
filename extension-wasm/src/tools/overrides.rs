//! The tools that put something in force in a tab until it is undone: emulation, network rules and scripts.

use js_sys::{Array, Function, Reflect};
use tabhand_protocol::args::{
    Connection, Emulate, EmulateMedia, InjectScript, NetworkStateSet, Nothing, RemoveScript, Resize, Route, Size,
    Unroute,
};
use tabhand_protocol::{Quoted, RuleUse, listed};
use wasm_bindgen::JsCast;

use crate::access::GrantedTab;
use crate::debugger::{Act, Full, cdp, probe};
use crate::features::overrides::rules::Rule;
use crate::features::{Overrides, overrides, tab_state};
use crate::page::{Cause, frames, settle};
use crate::platform::prelude::*;

const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 50..=10_000;

/// The most rules, and the most scripts, in one tab, and the longest body or script.
const MOST: usize = 100;
const LONGEST: usize = 8 << 20;

/// Changes what the tab emulates, and waits for the page to adapt.
async fn change_emulation(tab: &GrantedTab<Act>, change: impl FnOnce(&mut Overrides)) -> Result<Outcome> {
    let top = frames::page(tab).await?;
    settle::after_in(tab, Some(&top), Cause::Any, async {
        let zoom = tab.send(&None, cdp::GetLayoutMetrics {}).await?.css_visual_viewport.zoom;
        overrides::change(tab, |overrides| {
            change(overrides);
            overrides.zoom = zoom;
            Ok(())
        })
        .await
    })
    .await?;
    tab.call().report().scrolled = true;
    let Overrides { emulation, media, offline, .. } = tab_state::of(tab).overrides.borrow().clone();
    let may_locate = emulation.geolocation.is_none() || tab.ask(&top, probe::MayLocate {}).await?;
    Ok(Outcome::Emulating { emulation: Box::new(emulation), media, offline, may_locate })
}

pub fn check_size(Size { width, height }: Size, sides: std::ops::RangeInclusive<u32>) -> Result<()> {
    match [("width", width), ("height", height)].iter().find(|(_, side)| !sides.contains(side)) {
        Some((name, _)) => Err(Failure::argument(*name, format!("must be from {} to {}", sides.start(), sides.end()))),
        None => Ok(()),
    }
}

pub async fn resize(tab: &GrantedTab<Act>, &Resize { width, height }: &Resize) -> Result<Outcome> {
    let size = Some(Size { width, height }).filter(|size| *size != Size::default());
    size.map_or(Ok(()), |size| check_size(size, VIEWPORT_SIDES))?;
    change_emulation(tab, |overrides| overrides.emulation.viewport = size).await?;
    let seen = tab.ask(&*frames::page(tab).await?, probe::GetViewport {}).await?;
    Ok(Outcome::Resized { width: seen.width as u32, height: seen.height as u32 })
}

macro_rules! take_given {
    ($from:expr, $into:expr, $($field:ident),*) => { $($into.$field = $from.$field.or($into.$field.take());)* };
}

pub async fn emulate_media(tab: &GrantedTab<Act>, request: &EmulateMedia) -> Result<Outcome> {
    change_emulation(tab, |overrides| {
        take_given!(request, overrides.media, color_scheme, reduced_motion, forced_colors, contrast, media);
    })
    .await
}

/// The debugger takes a time zone that it does not know without a word, if another is in force. Empty text undoes one.
fn check_intl(name: &str, problem: &str, locale: Option<&str>, zone: Option<&str>) -> Result<()> {
    let member = |owner: &JsValue, name: &str| Reflect::get(owner, &name.into()).unwrap_or_default();
    let format: Function = member(&member(&js_sys::global(), "Intl"), "DateTimeFormat").unchecked_into();
    let [locale, zone] = [locale, zone].map(|given| given.filter(|given| !given.is_empty()));
    let options = zone.map_or(json!({}), |zone| json!({ "timeZone": zone }));
    let made = Reflect::construct(&format, &Array::of2(&locale.into(), &chrome::to_js(&options)));
    made.map(drop).map_err(|_| Failure::argument(name, problem))
}

pub async fn emulate(tab: &GrantedTab<Act>, request: &Emulate) -> Result<Outcome> {
    let given = request.with_device(&chrome::version())?;
    given.viewport.map_or(Ok(()), |size| check_size(size, VIEWPORT_SIDES))?;
    let numbers = [
        ("deviceScaleFactor", given.device_scale_factor, 0.1, 10.0),
        ("cpuSlowdown", given.cpu_slowdown, 1.0, 20.0),
        ("geolocation.latitude", given.geolocation.map(|place| place.latitude), -90.0, 90.0),
        ("geolocation.longitude", given.geolocation.map(|place| place.longitude), -180.0, 180.0),
    ];
    if let Some((name, _, least, most)) =
        numbers.iter().find(|(_, number, least, most)| number.is_some_and(|n| n < *least || n > *most))
    {
        return Err(Failure::argument(*name, format!("must be from {least} to {most}")));
    }
    check_intl("locale", "is not a language tag such as de-DE", given.locale.as_deref(), None)?;
    check_intl("timezone", "is not an IANA time zone such as Asia/Tokyo", None, given.timezone.as_deref())?;
    change_emulation(tab, |overrides| {
        if given.reset == Some(true) {
            (overrides.emulation, overrides.media, overrides.offline) = Default::default();
        }
        take_given!(
            given, overrides.emulation, device, viewport, device_scale_factor, is_mobile, has_touch, user_agent
        );
        take_given!(given, overrides.emulation, locale, timezone, geolocation, network, cpu_slowdown);
    })
    .await
}

pub async fn set_connection(tab: &GrantedTab<Act>, request: &NetworkStateSet) -> Result<Outcome> {
    change_emulation(tab, |overrides| overrides.offline = request.state == Connection::Offline).await
}

fn has_room(name: &str, count: usize, length: usize) -> Result<()> {
    match () {
        () if count >= MOST => {
            Err(Failure::argument(name, format!("is one too many: a tab takes {MOST}. Remove one first")))
        }
        () if length > LONGEST => Err(Failure::argument(name, format!("is over {} MiB", LONGEST >> 20))),
        () => Ok(()),
    }
}

fn rules_in_force(tab: &GrantedTab, removed: usize) -> Outcome {
    let brief = |rule: &Rule| {
        let body = rule.given.body.as_deref().map(|body| tabhand_protocol::clip(body, 60));
        RuleUse { rule: Route { body, ..rule.given.clone() }, hits: rule.hits }
    };
    Outcome::Rules { rules: tab_state::of(tab).overrides.borrow().rules.iter().map(brief).collect(), removed }
}

pub async fn route(tab: &GrantedTab<Full>, request: &Route) -> Result<Outcome> {
    let rule = Rule::new(request)?;
    overrides::change(tab, |overrides| {
        has_room("pattern", overrides.rules.len(), 0).and(has_room(
            "body",
            0,
            request.body.as_ref().map_or(0, String::len),
        ))?;
        overrides.rules.push(rule);
        Ok(())
    })
    .await?;
    Ok(rules_in_force(tab, 0))
}

pub async fn route_list(tab: &GrantedTab<Full>, _: &Nothing) -> Result<Outcome> {
    Ok(rules_in_force(tab, 0))
}

pub async fn unroute(tab: &GrantedTab<Full>, request: &Unroute) -> Result<Outcome> {
    let goes = |rule: &mut Rule| request.pattern.as_ref().is_none_or(|pattern| *pattern == rule.given.pattern);
    let removed = overrides::change(tab, |overrides| Ok(overrides.rules.extract_if(.., goes).count())).await?;
    Ok(rules_in_force(tab, removed))
}

fn scripts_in_force(overrides: &Overrides) -> Outcome {
    Outcome::Scripts { ids: overrides.scripts.iter().map(|(id, _)| id.clone()).collect() }
}

pub async fn inject_script(tab: &GrantedTab<Full>, request: &InjectScript) -> Result<Outcome> {
    has_room("code", 0, request.code.len())?;
    let compile = cdp::CompileScript { expression: request.code.clone(), ..Default::default() };
    if let Some(exception) = tab.send(&None, compile).await?.exception_details {
        let at = Some((exception.line_number + 1, exception.column_number + 1));
        return Err(Failure::Script { error: Quoted::new(exception.describe()), at });
    }
    overrides::change(tab, |overrides| {
        let id = request.script_id.clone().filter(|id| !id.is_empty()).unwrap_or_else(|| {
            overrides.scripts_named += 1;
            format!("script{}", overrides.scripts_named)
        });
        overrides.scripts.retain(|(known, _)| *known != id);
        has_room("code", overrides.scripts.len(), 0)?;
        overrides.scripts.push((id, request.code.clone()));
        Ok(scripts_in_force(overrides))
    })
    .await
}

pub async fn remove_script(tab: &GrantedTab<Full>, request: &RemoveScript) -> Result<Outcome> {
    overrides::change(tab, |overrides| match overrides.scripts.iter().position(|(id, _)| *id == request.script_id) {
        Some(index) => {
            overrides.scripts.remove(index);
            Ok(scripts_in_force(overrides))
        }
        None => {
            let ids: Vec<_> = overrides.scripts.iter().map(|(id, _)| Quoted::new(id)).collect();
            let advice =
                if ids.is_empty() { "The tab has none.".into() } else { format!("The tab has {}.", listed(&ids)) };
            Err(Failure::Missing { what: format!("script {}", Quoted::new(&request.script_id)), advice })
        }
    })
    .await
}
