//! The tools that put something in force in a tab until it is undone: emulation, network rules and scripts.

use js_sys::{Array, Function, Reflect};
use serde_json::json;
use tabhand_protocol::args::{
    Connection, Emulate, EmulateMedia, InjectScript, NetworkStateSet, Nothing, RemoveScript, Resize, Route, Size,
    Unroute,
};
use tabhand_protocol::{Failure, Outcome, Quoted, RuleUse, listed};
use wasm_bindgen::{JsCast, JsValue};

use crate::consent::{Act, Full, GrantedTab};
use crate::overrides::Wishes;
use crate::overrides::rules::Rule;
use crate::settle::Cause;
use crate::{Result, cdp, chrome, probe};

const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 50..=10_000;

/// The most rules, and the most scripts, in one tab, and the longest body or script.
const MOST: usize = 100;
const LONGEST: usize = 8 << 20;

impl GrantedTab<Act> {
    /// Changes what is in force. If the browser refuses, all stays as it was.
    pub async fn wish<T>(&self, change: impl FnOnce(&mut Wishes) -> Result<T>) -> Result<T> {
        self.usable()?;
        let holding = self.holding();
        let mut wishes = holding.wishes.borrow().clone();
        let result = change(&mut wishes)?;
        let before = holding.wishes.replace(wishes);
        match self.apply().await {
            Err(failure @ Failure::Browser { .. }) => {
                holding.wishes.replace(before);
                let _ = self.apply().await;
                Err(failure)
            }
            applied => applied.map(|()| result),
        }
    }

    /// Changes what the tab emulates, and waits for the page to adapt.
    async fn emulate(&self, change: impl FnOnce(&mut Wishes)) -> Result<Outcome> {
        let top = self.page().await?;
        self.settled_on(Some(&top), Cause::Any, async {
            let zoom = self.send(&None, cdp::GetLayoutMetrics {}).await?.css_visual_viewport.zoom;
            self.wish(|wishes| {
                change(wishes);
                wishes.zoom = zoom;
                Ok(())
            })
            .await
        })
        .await?;
        self.call().report.borrow_mut().scrolled = true;
        let Wishes { emulation, media, offline, .. } = self.holding().wishes.borrow().clone();
        let may_locate = emulation.geolocation.is_none() || self.ask(&top, probe::MayLocate {}).await?;
        Ok(Outcome::Emulating { emulation: Box::new(emulation), media, offline, may_locate })
    }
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
    tab.emulate(|wishes| wishes.emulation.viewport = size).await?;
    let seen = tab.ask(&*tab.page().await?, probe::GetViewport {}).await?;
    Ok(Outcome::Resized { width: seen.width as u32, height: seen.height as u32 })
}

macro_rules! take_given {
    ($from:expr, $into:expr, $($field:ident),*) => { $($into.$field = $from.$field.or($into.$field.take());)* };
}

pub async fn emulate_media(tab: &GrantedTab<Act>, request: &EmulateMedia) -> Result<Outcome> {
    tab.emulate(|wishes| {
        take_given!(request, wishes.media, color_scheme, reduced_motion, forced_colors, contrast, media);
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
    tab.emulate(|wishes| {
        if given.reset == Some(true) {
            (wishes.emulation, wishes.media, wishes.offline) = Default::default();
        }
        take_given!(given, wishes.emulation, device, viewport, device_scale_factor, is_mobile, has_touch, user_agent);
        take_given!(given, wishes.emulation, locale, timezone, geolocation, network, cpu_slowdown);
    })
    .await
}

pub async fn set_connection(tab: &GrantedTab<Act>, request: &NetworkStateSet) -> Result<Outcome> {
    tab.emulate(|wishes| wishes.offline = request.state == Connection::Offline).await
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
    Outcome::Rules { rules: tab.holding().wishes.borrow().rules.iter().map(brief).collect(), removed }
}

pub async fn route(tab: &GrantedTab<Full>, request: &Route) -> Result<Outcome> {
    let rule = Rule::new(request)?;
    tab.wish(|wishes| {
        has_room("pattern", wishes.rules.len(), 0).and(has_room(
            "body",
            0,
            request.body.as_ref().map_or(0, String::len),
        ))?;
        wishes.rules.push(rule);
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
    let removed = tab.wish(|wishes| Ok(wishes.rules.extract_if(.., goes).count())).await?;
    Ok(rules_in_force(tab, removed))
}

fn scripts_in_force(wishes: &Wishes) -> Outcome {
    Outcome::Scripts { ids: wishes.scripts.iter().map(|(id, _)| id.clone()).collect() }
}

pub async fn inject_script(tab: &GrantedTab<Full>, request: &InjectScript) -> Result<Outcome> {
    has_room("code", 0, request.code.len())?;
    let compile = cdp::CompileScript { expression: request.code.clone(), ..Default::default() };
    if let Some(exception) = tab.script(&None, compile, crate::consent::COMMAND_MS).await?.exception_details {
        let at = Some((exception.line_number + 1, exception.column_number + 1));
        return Err(Failure::Script { error: Quoted::new(exception.describe()), at });
    }
    tab.wish(|wishes| {
        let id = request.script_id.clone().filter(|id| !id.is_empty()).unwrap_or_else(|| {
            wishes.scripts_named += 1;
            format!("script{}", wishes.scripts_named)
        });
        wishes.scripts.retain(|(known, _)| *known != id);
        has_room("code", wishes.scripts.len(), 0)?;
        wishes.scripts.push((id, request.code.clone()));
        Ok(scripts_in_force(wishes))
    })
    .await
}

pub async fn remove_script(tab: &GrantedTab<Full>, request: &RemoveScript) -> Result<Outcome> {
    tab.wish(|wishes| match wishes.scripts.iter().position(|(id, _)| *id == request.script_id) {
        Some(index) => {
            wishes.scripts.remove(index);
            Ok(scripts_in_force(wishes))
        }
        None => {
            let ids: Vec<_> = wishes.scripts.iter().map(|(id, _)| Quoted::new(id)).collect();
            let advice =
                if ids.is_empty() { "The tab has none.".into() } else { format!("The tab has {}.", listed(&ids)) };
            Err(Failure::Missing { what: format!("script {}", Quoted::new(&request.script_id)), advice })
        }
    })
    .await
}
