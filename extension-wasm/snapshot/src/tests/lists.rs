//! Which controls lead on through a list.

use super::{gatherings, with_tag};
use crate::pager::List;

/// Asserts the names of the controls that say "next" or "more": the list's own, the likeliest first, and the others.
#[track_caller]
fn check(name: &str, own: &[&str], others: &[&str]) {
    let dom = &gatherings(name)[0];
    let items = with_tag(dom, "li");
    let list = List::new(dom, &items);
    let (owned, passed_over): (Vec<_>, Vec<_>) = list.candidates().into_iter().partition(|&control| list.owns(control));
    assert_eq!([owned, passed_over].map(|all| all.iter().map(|node| node.name()).collect::<Vec<_>>()), [own, others]);
}

#[test]
fn the_next_control_is_found_in_the_main_languages() {
    let names =
        ["Page suivante", "Nächste Seite", "次のページ", "Mehr laden", "Cargar más", "Показать ещё", "Load 20 more"];
    check("pager-languages", &names, &[]);
}

#[test]
fn the_next_of_a_form_a_checkout_or_another_section_is_passed_over() {
    check("pager-others", &["›"], &["Next 1", "Next 2", "Next 3", "Next 4"]);
}
