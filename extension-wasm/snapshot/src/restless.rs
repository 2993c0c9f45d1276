//! Tells what changes by itself, such as a clock or a rotating tip, from news.
//!
//! A place is restless if its text keeps being replaced with no action between, and none of its latest changes was
//! caused. Its changes are left out only while that lasts.

use std::collections::{HashMap, HashSet};

use crate::dom::{Dom, Node};
use crate::facts::Key;
use crate::line::Line;
use crate::times::{has_ticked, time_of_day, without_ticking, without_times};

/// Changes that follow one another within this time need not be regular.
const QUICK_MS: f64 = 1500.0;
/// Two changes that are closer than this are one.
const SAME_MS: f64 = 25.0;

const KEPT_PERIODS: usize = 40;
const KEPT_SPANS: usize = 2000;

/// A start and an end, in milliseconds since the epoch.
type Period = (f64, f64);

/// When the agent has lately looked and acted.
#[derive(Debug, Default)]
pub struct Activity {
    /// The look before the last, and the last.
    looks: Period,
    /// Looks and actions.
    periods: Vec<Period>,
    /// When the page ran code that an action had set off.
    caused: Vec<Period>,
}

fn overlaps(periods: &[Period], from: f64, to: f64) -> bool {
    periods.iter().any(|&(start, end)| start <= to && from <= end)
}

fn keep_last(periods: &mut Vec<Period>, new: impl IntoIterator<Item = Period>, most: usize) {
    periods.extend(new);
    periods.drain(..periods.len().saturating_sub(most));
}

impl Activity {
    pub fn last_look(&self) -> f64 {
        self.looks.1
    }

    pub fn note_look(&mut self, at: f64) {
        self.looks = (self.looks.1, at);
        keep_last(&mut self.periods, [(at, at)], KEPT_PERIODS);
    }

    pub fn note_action(&mut self, action: Period, caused: impl IntoIterator<Item = Period>) {
        keep_last(&mut self.periods, [action], KEPT_PERIODS);
        keep_last(&mut self.caused, caused, KEPT_SPANS);
    }

    pub(crate) fn was_acting(&self, at: f64) -> bool {
        overlaps(&self.periods, at, at)
    }

    fn has_caused(&self, changes: &[f64]) -> bool {
        changes.iter().any(|&at| at >= self.looks.0 && overlaps(&self.caused, at, at))
    }

    fn is_restless(&self, changes: &[f64]) -> bool {
        let gaps: Vec<_> = changes.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let (Some(&last), Some(&gap)) = (changes.last(), gaps.last()) else { return false };
        let longest = gaps.iter().copied().fold(0.0, f64::max);
        let is_unprompted = changes.windows(2).any(|pair| !overlaps(&self.periods, pair[0], pair[1]));
        let is_quick = is_unprompted && longest <= QUICK_MS && (longest >= SAME_MS || gaps.len() >= 3);
        let is_like_last = |other: &&f64| (**other - gap).abs() <= 0.05 * gap + 5.0;
        let is_steady = gaps.iter().rev().take_while(is_like_last).count() >= if gap < 100.0 { 3 } else { 2 }
            && changes.iter().any(|&at| !self.was_acting(at));
        let goes_on = self.looks.1 - last < 1.5 * if is_quick { longest } else { gap } + 2.0 * SAME_MS;
        (is_quick || is_steady) && goes_on && !self.has_caused(changes)
    }
}

/// The restless places of one look.
#[derive(Default)]
pub(crate) struct Restless {
    /// The places, and all that they hold.
    inside: HashSet<Key>,
    /// The texts of the places inside each element.
    around: HashMap<Key, Vec<String>>,
    /// The elements that hold a place which has changed with no action as its cause, and those that hold one with.
    unprompted: HashSet<Key>,
    prompted: HashSet<Key>,
    /// The seconds since the look before.
    elapsed: f64,
}

impl Restless {
    pub fn of(dom: &Dom, activity: &Activity) -> Self {
        let mut found = Self { elapsed: (activity.looks.1 - activity.looks.0) / 1000.0, ..Self::default() };
        for place in dom.documents().into_iter().flat_map(Dom::nodes) {
            let Some(changes) = place.more().map(|more| &more.changes).filter(|all| !all.is_empty()) else { continue };
            let around = || place.and_ancestors().take(8).map(Node::key);
            if activity.has_caused(changes) { &mut found.prompted } else { &mut found.unprompted }.extend(around());
            if activity.is_restless(changes) && !place.and_ancestors().any(|above| above.attr("role") == Some("alert"))
            {
                found.inside.extend(place.and_descendants().map(Node::key));
                around().for_each(|key| found.around.entry(key).or_default().push(crate::collapse(&place.text())));
            }
        }
        found
    }

    pub fn holds(&self, key: Key) -> bool {
        self.inside.contains(&key)
    }

    /// Whether all that tells two states of a line apart is restless.
    pub fn explains(&self, was: &Line, now: &Line) -> bool {
        let texts = self.around.get(&Key { node: now.holder, ..now.key });
        let is_same = |was: &str, now: &str| was == now || texts.is_some_and(|texts| is_same_but_for(was, now, texts));
        let says_the_same = is_same(&was.name, &now.name) && is_same(&was.value, &now.value);
        was.states == now.states && (self.holds(now.key) || (texts.is_some() && says_the_same))
    }

    /// Whether only a clock or an age in it has run on. One change shows that.
    pub fn has_ticked(&self, was: &Line, now: &Line) -> bool {
        let holder = Key { node: now.holder, ..now.key };
        let runs_on = |was: &str, now: &str| match (seconds(was), seconds(now), time_of_day(was).zip(time_of_day(now)))
        {
            _ if was == now => true,
            (Some(then), Some(next), _) => (next - then).abs() <= self.elapsed + 2.0 && has_same_words(was, now),
            (_, _, Some((then, next))) => then != next && has_ticked(then, next) && has_same_words(was, now),
            _ => without_ticking(was) == without_ticking(now),
        };
        let is_unprompted = self.unprompted.contains(&holder) && !self.prompted.contains(&holder);
        is_unprompted && was.states == now.states && runs_on(&was.name, &now.name) && runs_on(&was.value, &now.value)
    }
}

fn has_same_words(was: &str, now: &str) -> bool {
    without_times(was) == without_times(now)
}

/// The first time in `text` that has hours, minutes and seconds.
fn seconds(text: &str) -> Option<f64> {
    let time = text.split(|c: char| !c.is_ascii_digit() && c != ':').find(|word| word.matches(':').count() == 2)?;
    time.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))
}

/// Whether `was` is `now` with something else in the places of `parts`.
fn is_same_but_for(was: &str, now: &str, parts: &[String]) -> bool {
    let (mut fixed, mut rest) = (Vec::new(), now);
    for part in parts.iter().filter(|part| !part.is_empty()) {
        if let Some((before, after)) = rest.split_once(part.as_str()) {
            fixed.push(before);
            rest = after;
        }
    }
    let Some((first, others)) = fixed.split_first() else { return false };
    let middle = was.strip_prefix(first).and_then(|was| was.strip_suffix(rest));
    middle.and_then(|middle| others.iter().try_fold(middle, |left, part| Some(left.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The agent looked at 0, acted from 10,000 to 10,500 with caused code at its start, and looks at 10,510.
    fn is_restless(changes: &[f64]) -> bool {
        let mut activity = Activity::default();
        activity.note_look(0.0);
        activity.note_action((10_000.0, 10_500.0), [(10_000.0, 10_005.0)]);
        activity.note_look(10_510.0);
        activity.is_restless(changes)
    }

    #[test]
    fn what_keeps_changing_is_restless() {
        assert!(is_restless(&[9700.0, 9900.0, 10_100.0, 10_300.0, 10_500.0]));
        assert!(is_restless(&[9000.0, 9800.0, 10_150.0]), "irregular, but quick");
        assert!(is_restless(&[1000.0, 5010.0, 9000.0]), "slow, but regular");
    }

    #[test]
    fn news_and_effects_are_not() {
        assert!(!is_restless(&[9900.0]), "one change");
        assert!(!is_restless(&[1000.0, 2000.0, 9900.0]), "queued, running, done");
        assert!(!is_restless(&[1000.0, 1200.0, 1400.0]), "at rest");
        assert!(!is_restless(&[10_100.0, 10_200.0, 10_300.0, 10_400.0, 10_500.0]), "the action's own progress");
        assert!(!is_restless(&[9700.0, 9900.0, 10_002.0]), "the action changed it too");
    }

    #[test]
    fn a_line_may_differ_only_where_it_is_restless() {
        let clock = ["12:01".to_owned()];
        assert!(is_same_but_for("Kettle | 12:00 | 2", "Kettle | 12:01 | 2", &clock));
        assert!(!is_same_but_for("Kettle | 12:00 | 1", "Kettle | 12:01 | 2", &clock));
    }
}
