//! Moving a slider or stepper that a page has built itself: with its keys, or else with the mouse along its track.

use tabhand_protocol::args::Offset;
use tabhand_protocol::{Entry, Failure, Holds, Quoted};

use super::drag;
use crate::access::GrantedTab;
use crate::debugger::cdp::pointer::Gesture;
use crate::debugger::cdp::probe::Caret;
use crate::debugger::{Act, probe};
use crate::page::{Element, FocusedField, Need, mouse, settle};
use crate::platform::Result;

/// The most presses of one key in a row.
const MOST_PRESSES: f64 = 300.0;

/// From this many steps on, the keys for larger ones are tried.
const MANY_STEPS: f64 = 20.0;

/// How often a move is made and measured.
const ROUNDS: usize = 8;

struct Slider<'a> {
    tab: &'a GrantedTab<Act>,
    element: Element,
    /// What was asked for, within the slider's range.
    goal: f64,
    range: (f64, f64),
    now: f64,
}

pub async fn slide(tab: &GrantedTab<Act>, element: &Element, value: &str) -> Result<Entry> {
    let wanted = value.trim().parse().ok().filter(|wanted: &f64| wanted.is_finite());
    let seen = element.reach(Need::Focus).await?.1;
    let (node, label) = (seen.node(), seen.label.clone());
    let Some(wanted) = wanted else { return Err(Failure::WrongForm { element: label, form: "a number".into() }) };
    let number = |name| node.attr(name).and_then(|text| text.parse::<f64>().ok());
    let Some(before) = number("aria-valuenow") else {
        return Err(Failure::wrong(label, "does not tell its value; browser_click with `position` can move it"));
    };
    let is_slider = node.role() == "slider";
    let (least, most) = if is_slider { (0.0, 100.0) } else { (f64::MIN, f64::MAX) };
    let range = (number("aria-valuemin").unwrap_or(least), number("aria-valuemax").unwrap_or(most));
    let goal = if number("aria-valuemax").is_some() { wanted.min(range.1).max(range.0) } else { wanted };
    let mut slider = Slider { tab, element: element.unchecked(), goal, range, now: before };

    let step = slider.by_keys().await?;
    if is_slider && !slider.is_there() && step.is_none_or(|step| slider.steps_left(step) > MOST_PRESSES) {
        slider.by_mouse().await?;
        if step.is_some() {
            slider.by_keys().await?;
        }
    }
    let holds = Some(Quoted(slider.now.to_string()));
    match slider.now {
        now if is_near(now, wanted) => Ok(Entry { element: label, holds: Holds::AsTyped }),
        now if now == before => Err(Failure::Rejected { element: label, holds }),
        _ => Ok(Entry { element: label, holds: Holds::Other(holds) }),
    }
}

/// Steps of 0.1 do not add up exactly.
fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(1.0)
}

impl Slider<'_> {
    fn is_there(&self) -> bool {
        is_near(self.now, self.goal)
    }

    fn steps_left(&self, step: f64) -> f64 {
        ((self.goal - self.now) / step).abs()
    }

    /// Reads the value again, and gives by how much it has changed.
    async fn measure(&mut self) -> Result<f64> {
        self.tab.ask(&self.element.frame, probe::NextFrame {}).await?;
        let seen = self.element.inspect().await?;
        let now = seen.node().attr("aria-valuenow").and_then(|now| now.parse().ok()).unwrap_or(self.now);
        Ok(now - std::mem::replace(&mut self.now, now))
    }

    /// Gives the size of an arrow key's step, if those work.
    async fn by_keys(&mut self) -> Result<Option<f64>> {
        let (tab, element) = (self.tab, self.element.clone());
        let pressing = async {
            let mut focused = match FocusedField::begin(tab, &element, &element.inspect().await?, Caret::Keep).await {
                Err(Failure::FocusLost { .. }) => return Ok(None),
                focused => focused?,
            };
            for arrows in [["ArrowRight", "ArrowLeft"], ["ArrowUp", "ArrowDown"]] {
                let Some(step) = self.try_keys(&mut focused, arrows).await? else { continue };
                let pages = ["PageUp", "PageDown"];
                if self.steps_left(step) > MANY_STEPS
                    && let Some(page) = self.try_keys(&mut focused, pages).await?
                {
                    self.approach(&mut focused, pages, page).await?;
                }
                self.approach(&mut focused, arrows, step).await?;
                return Ok(Some(step));
            }
            Ok(None)
        };
        let step = settle::after(tab, &element.frame, pressing).await?;
        self.measure().await.map(|_| step)
    }

    /// What one press of the first key adds. It is below zero in a slider that runs the other way.
    async fn try_keys(&mut self, focused: &mut FocusedField<'_>, [more, less]: [&str; 2]) -> Result<Option<f64>> {
        let tries = if self.goal > self.now { [(more, 1.0), (less, -1.0)] } else { [(less, -1.0), (more, 1.0)] };
        for (key, sign) in tries {
            if self.is_there() {
                break;
            }
            focused.press(key).await?;
            let change = self.measure().await?;
            if change != 0.0 {
                return Ok(Some(change * sign));
            }
        }
        Ok(None)
    }

    async fn approach(&mut self, focused: &mut FocusedField<'_>, [more, less]: [&str; 2], mut step: f64) -> Result<()> {
        for _ in 0..ROUNDS {
            let presses = ((self.goal - self.now) / step).round();
            if presses == 0.0 || presses.abs() > MOST_PRESSES {
                break;
            }
            for _ in 0..presses.abs() as usize {
                focused.press(if presses > 0.0 { more } else { less }).await?;
            }
            match self.measure().await? {
                0.0 => break,
                // Steps need not be even. One that an end has cut short says nothing of them.
                change if self.range.0 < self.now && self.now < self.range.1 => step = change / presses,
                _ => {}
            }
        }
        Ok(())
    }

    async fn by_mouse(&mut self) -> Result<()> {
        let (tab, frame) = (self.tab, self.element.frame.clone());
        let Some(track) = tab.ask(&frame, probe::SliderTrack { id: self.element.id }).await? else { return Ok(()) };
        let (range, element) = (self.range, self.element.clone());
        let share_of = |value: f64| (value - range.0) / (range.1 - range.0);
        let on_track = |share: f64| {
            let along = |length: f64, share: f64| (length * share).min(length - 1.0).max(0.5);
            element.beside(track.id).at(Some(match (track.width > track.height, track.is_reversed) {
                (true, false) => Offset { x: along(track.width, share), y: track.height / 2.0 },
                (true, true) => Offset { x: along(track.width, 1.0 - share), y: track.height / 2.0 },
                (false, _) => Offset { x: track.width / 2.0, y: along(track.height, 1.0 - share) },
            }))
        };
        let (mut share, mut drags, mut last) = (share_of(self.goal), true, None::<(f64, f64)>);
        for round in 0..ROUNDS {
            let thumb = if track.id == element.id { on_track(share_of(self.now)) } else { element.clone() };
            let moving = async {
                if drags {
                    drag::carry(tab, &thumb, &on_track(share)).await.map(drop)
                } else {
                    mouse::perform(tab, &on_track(share), Gesture::CLICK).await.map(drop)
                }
            };
            settle::after(tab, &frame, moving).await?;
            let change = self.measure().await?;
            if change == 0.0 && round == 0 {
                drags = false;
                continue;
            }
            if change == 0.0 || self.is_there() {
                break;
            }
            // A thumb has a width, so the ends of the range need not be those of the track.
            let got = share_of(self.now);
            let slope = last.map_or(1.0, |(aimed, had)| (got - had) / (share - aimed));
            last = Some((share, got));
            share += (share_of(self.goal) - got) / if slope.is_normal() { slope } else { 1.0 };
        }
        Ok(())
    }
}
