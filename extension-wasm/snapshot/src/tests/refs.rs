//! Which refs survive a step.

use super::{BUDGET, STYLE, gatherings, memory};
use crate::{AllowedChanges, Filter, Verdict};

/// Asserts which of the elements that have an id are stale after the page's step.
#[track_caller]
fn check(name: &str, stale: &[&str], same: &[&str]) {
    let [before, after] = &gatherings(name)[..] else { panic!("not one step") };
    let mut memory = memory();
    memory.page(before.lines(STYLE), Filter::default(), BUDGET);
    for id in stale.iter().chain(same) {
        let node = after.nodes().find(|node| node.attr("id") == Some(id)).unwrap();
        let verdict = memory.check(memory.refs.of(node.key()).unwrap(), node, AllowedChanges::default());
        assert_eq!(verdict == Verdict::Same, same.contains(id), "#{id}: {verdict:?}");
    }
}

#[test]
fn another_time_slot_is_stale_and_an_age_in_any_language_is_not() {
    check("times", &["slot", "duration", "evening", "beside", "buttons"], &["clock", "german", "french", "japanese"]);
}

#[test]
fn a_panel_that_is_only_built_like_its_neighbour_is_no_record() {
    check("panels", &["first"], &["next", "search"]);
}
