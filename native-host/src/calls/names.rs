//! The tab names and refs of one agent, which stay unique across browsers and their restarts.

use std::collections::HashMap;
use std::ops::Range;

use tabhand_protocol::{CallId, Event, Ref, Reply, TabId};

/// The room left for a browser's new refs while a call goes to another one.
const REFS_IN_FLIGHT: u64 = 1_000_000;

#[derive(Default)]
pub struct Names {
    /// The browser run and tab of `t1`, `t2`, ….
    tabs: Vec<(String, TabId)>,
    /// Which run gave out which refs.
    refs: Vec<(Range<u64>, String)>,
    last_ref: u64,
    /// The lowest number for a new request or console message, so that a restarted worker does not begin again.
    pub next_entry: u64,
    /// A reply has been about a tab.
    pub had_tab: bool,
    last_call: CallId,
    /// The run and first ref of each call in flight.
    calls: HashMap<CallId, (String, u64)>,
}

impl Names {
    pub fn tab_name(&mut self, run: &str, tab: TabId) -> String {
        let known = self.tabs.iter().position(|known| (known.0.as_str(), known.1) == (run, tab));
        let index = known.unwrap_or_else(|| {
            self.tabs.push((run.to_owned(), tab));
            self.tabs.len() - 1
        });
        format!("t{}", index + 1)
    }

    pub fn tab(&self, name: &str) -> Option<(String, TabId)> {
        let number: usize = name.trim().trim_start_matches('t').parse().ok()?;
        self.tabs.get(number.checked_sub(1)?).cloned()
    }

    pub fn run_of(&self, reference: Ref) -> Option<String> {
        self.refs.iter().rev().find(|(range, _)| range.contains(&reference.0)).map(|(_, run)| run.clone())
    }

    /// Numbers a call that issues no refs.
    pub fn number_call(&mut self) -> CallId {
        self.last_call += 1;
        self.last_call
    }

    /// Numbers a call, and gives the lowest ref that its browser may issue.
    pub fn begin_call(&mut self, run: &str) -> (CallId, u64) {
        if self.calls.values().any(|(other, _)| other != run) {
            self.last_ref += REFS_IN_FLIGHT;
        }
        let call = self.number_call();
        self.calls.insert(call, (run.to_owned(), self.last_ref + 1));
        (call, self.last_ref + 1)
    }

    /// Takes note of what a reply has numbered, or numbered anew.
    pub fn note(&mut self, run: &str, reply: &Reply) {
        self.next_entry = self.next_entry.max(reply.next_entry);
        self.had_tab |= reply.page.is_some();
        for event in &reply.events {
            if let Event::TabRenumbered { old, new } = *event {
                self.tabs.iter_mut().filter(|tab| tab.0 == run && tab.1 == old).for_each(|tab| tab.1 = new);
            }
        }
    }

    pub fn end_call(&mut self, call: CallId, next_ref: u64) {
        let Some((run, first)) = self.calls.remove(&call).filter(|(_, first)| next_ref > *first) else { return };
        self.last_ref = self.last_ref.max(next_ref - 1);
        match self.refs.last_mut() {
            Some((range, last)) if *last == run && (range.start..=range.end).contains(&first) => {
                range.end = range.end.max(next_ref);
            }
            _ => self.refs.push((first..next_ref, run)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_browsers_never_share_a_name() {
        let mut names = Names::default();
        assert_eq!([names.tab_name("a", 7), names.tab_name("b", 7), names.tab_name("a", 7)], ["t1", "t2", "t1"]);
        assert_eq!([names.tab("t2"), names.tab("t0"), names.tab("x")], [Some(("b".into(), 7)), None, None]);

        let (call_a, first_a) = names.begin_call("a");
        let (call_b, first_b) = names.begin_call("b");
        names.end_call(call_b, first_b + 50);
        names.end_call(call_a, first_a + 50);
        assert!(first_b >= first_a + 50);
        assert_eq!(names.run_of(Ref(first_a + 49)).unwrap(), "a");
        assert_eq!(names.run_of(Ref(first_b)).unwrap(), "b");
        assert_eq!(names.begin_call("a").1, first_b + 50);
    }
}
