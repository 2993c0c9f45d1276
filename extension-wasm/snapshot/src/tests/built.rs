//! Tests of the stages together, on facts built as the probe would report them.

use proptest::prelude::*;
use tabhand_protocol::Ref;

use super::{STYLE, memory};
use crate::diff::{Edit, diff};
use crate::facts::Fact;
use crate::line::Kind;
use crate::*;

/// An element, or with an empty tag a text.
#[derive(Debug, Clone)]
struct Html {
    tag: &'static str,
    text: String,
    attributes: Vec<(&'static str, String)>,
    children: Vec<Html>,
}

fn el(tag: &'static str, children: impl IntoIterator<Item = Html>) -> Html {
    Html { tag, text: String::new(), attributes: Vec::new(), children: children.into_iter().collect() }
}

fn text(text: &str) -> Html {
    Html { text: text.into(), ..el("", []) }
}

impl Html {
    fn with(mut self, name: &'static str, value: &str) -> Self {
        self.attributes.push((name, value.into()));
        self
    }

    /// Nodes are numbered in document order, so a page that keeps its shape keeps its nodes.
    fn facts(&self, parent: Option<usize>, facts: &mut Vec<Fact>) {
        let (index, inline) = (facts.len(), matches!(self.tag, "" | "a" | "b" | "button"));
        facts.push(Fact {
            parent,
            id: index as NodeId + 1,
            tag: self.tag.into(),
            text: self.text.clone(),
            flags: if inline { Flags::ON_SCREEN } else { Flags::BLOCK | Flags::ON_SCREEN },
            attributes: self.attributes.iter().map(|(name, value)| ((*name).into(), value.clone())).collect(),
            ..Fact::default()
        });
        self.children.iter().for_each(|child| child.facts(Some(index), facts));
    }

    /// The page as it is gathered from the node `from` on: without what comes before, and its ancestors as lead.
    fn dom_from(&self, from: NodeId) -> Dom {
        let mut all = Vec::new();
        self.facts(None, &mut all);
        let start = from as usize - 1;
        let lead: Vec<_> = std::iter::successors(all[start].parent, |&above| all[above].parent).collect();
        let kept: Vec<_> = (0..all.len()).filter(|index| *index >= start || lead.contains(index)).collect();
        let nodes = all.into_iter().enumerate().filter(|(index, _)| kept.contains(index)).map(|(index, fact)| Fact {
            parent: fact.parent.and_then(|parent| kept.binary_search(&parent).ok()),
            flags: if lead.contains(&index) { fact.flags | Flags::LEAD } else { fact.flags },
            ..fact
        });
        Dom::new(Facts { nodes: nodes.collect(), ..Facts::default() })
    }

    fn lines(&self) -> Vec<Line> {
        self.dom_from(1).lines(STYLE)
    }
}

fn check(page: Html, expected: &str) {
    assert_eq!(memory().page(page.lines(), Filter::default(), 24_000), expected);
}

fn link(name: &str) -> Html {
    el("a", [text(name)]).with("href", "http://shop.test/x")
}

fn rows(records: &[(&str, &str)]) -> Html {
    let row = |(name, time): &(&str, &str)| {
        el("tr", [el("td", [text(name)]), el("td", [text(time)]), el("td", [el("button", [text("Delete")])])])
    };
    el("table", records.iter().map(row))
}

#[test]
fn wrappers_go_and_inline_text_joins() {
    let sentence = el("p", [text("See "), el("b", [text("the ")]), link("docs"), text(" first.")]);
    check(el("div", [el("div", [sentence])]), "- paragraph: See the docs first.\n  - link \"docs\" [ref=e1]: /x");
    check(el("ul", [el("li", [link("Home")])]), "- list [ref=e1]\n  - link \"Home\" [ref=e2]: /x");
}

#[test]
fn a_row_is_one_line_above_its_controls() {
    check(rows(&[("a|b", "1")]), "- table [ref=e1]\n  - row [ref=e2]: a\\|b | 1\n    - button \"Delete\" [ref=e3]");
}

#[test]
fn one_wide_row_does_not_multiply_a_table() {
    let wide = el("tr", vec![el("td", [text("wide")]).with("colspan", "50").with("rowspan", "9999"); 200]);
    let table = el("table", [wide].into_iter().chain(vec![el("tr", [el("td", [text("narrow")])]); 200]));
    let html = html::render(&table.dom_from(1), tabhand_protocol::args::ReadMode::Page);
    assert_eq!((html.matches("wide").count(), html.matches("narrow").count()), (200, 200));
    assert!(html.len() < 400_000, "{} bytes", html.len());
}

#[test]
fn a_control_survives_any_depth() {
    let mut nodes: Vec<_> = (0..20_000_usize)
        .map(|index| Fact { parent: index.checked_sub(1), tag: "div".into(), flags: Flags::BLOCK, ..Fact::default() })
        .collect();
    el("button", [text("Deep")]).facts(Some(nodes.len() - 1), &mut nodes);
    let lines = Dom::new(Facts { nodes, ..Facts::default() }).lines(STYLE);
    assert_eq!(memory().page(lines, Filter::default(), 24_000), "- button \"Deep\" [ref=e1]");
}

#[test]
fn a_recycled_row_makes_its_refs_stale_and_a_ticking_one_does_not() {
    let verdict = |now: Html| {
        let mut memory = memory();
        memory.page(rows(&[("Order 17", "5s ago")]).lines(), Filter::default(), 24_000);
        let (dom, node) = (now.dom_from(1), memory.known(Ref(3)).unwrap().key.node);
        memory.check(Ref(3), dom.node(node).unwrap(), AllowedChanges::default())
    };
    assert_eq!(verdict(rows(&[("Order 17", "a minute ago")])), Verdict::Same);
    let Verdict::Repurposed(now) = verdict(rows(&[("Order 42", "5s ago")])) else { panic!("not stale") };
    assert_eq!(now.0, "button \"Delete\" [ref=e4], in \"Order 42 5s ago Delete\"");
}

#[test]
fn changes_give_a_recycled_row_new_refs() {
    let mut memory = memory();
    memory.page(rows(&[("Order 17", "1"), ("Order 18", "1")]).lines(), Filter::default(), 24_000);
    let changes = memory.changes(rows(&[("Order 17", "1"), ("Order 42", "1")]).lines(), Attention::default(), 24_000);
    assert_eq!(changes, "  - table [ref=e1]\n~   - row [ref=e6]: Order 42 | 1\n~     - button \"Delete\" [ref=e7]");
}

#[test]
fn only_the_latest_stale_refs_are_kept() {
    let mut memory = memory();
    memory.page(rows(&[("Order 0", "1")]).lines(), Filter::default(), 24_000);
    for number in 1..=1000 {
        memory.changes(rows(&[(&format!("Order {number}"), "1")]).lines(), Attention::default(), 24_000);
    }
    let kept = |number| memory.known(Ref(number)).is_some();
    // The table, the first row's button, a recent one and the present one.
    assert_eq!([1, 3, 1901, 2003].map(kept), [true, false, true, true]);
}

#[test]
fn a_caption_and_a_link_to_its_own_words_are_not_said_twice() {
    let own = |name: &str, fragment: &str| el("a", [text(name)]).with("href", &format!("http://shop.test/#{fragment}"));
    let caption = el("figcaption", [own("Table 2", "table-2"), text(": Prices")]);
    check(
        el("figure", [own("Top", "start"), caption]),
        "- figure \"Table 2: Prices\" [ref=e1]\n  - link \"Top\" [ref=e2]: #start\n  - link \"Table 2\" [ref=e3]",
    );
}

/// Pages in which every text is a different word, `w<number>.`.
fn pages() -> impl Strategy<Value = Html> {
    let leaf =
        prop_oneof![Just(text("w")), Just(link("w")), Just(el("button", [text("w")])), Just(el("h2", [text("w")]))];
    let tree = leaf.prop_recursive(4, 60, 6, |inner| {
        let tags = prop::sample::select(vec!["div", "p", "b", "nav", "ul", "li", "article"]);
        let row = prop::collection::vec(inner.clone(), 1..4)
            .prop_map(|cells| el("tr", cells.into_iter().map(|cell| el("td", [cell]))));
        prop_oneof![
            4 => (tags, prop::collection::vec(inner, 0..6)).prop_map(|(tag, children)| el(tag, children)),
            1 => prop::collection::vec(row, 1..4).prop_map(|rows| el("table", rows)),
        ]
    });
    fn number(html: &mut Html, next: &mut usize) {
        if html.tag.is_empty() {
            *next += 1;
            html.text = format!(" w{next}. ");
        }
        html.children.iter_mut().for_each(|child| number(child, next));
    }
    prop::collection::vec(tree, 1..8).prop_map(|children| {
        let mut page = el("body", children);
        number(&mut page, &mut 0);
        page
    })
}

/// What the lines say, without their depth.
fn said(lines: &[Line]) -> Vec<String> {
    lines.iter().map(|line| format!("{} {:?} {:?}", line.role, line.name, line.value)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_diff_applied_to_the_old_snapshot_gives_the_new_one(old in pages(), other in pages(), kept in 0..8usize) {
        let shared = old.children.iter().take(kept).cloned();
        let (old, new) = (old.lines(), el("body", shared.chain(other.children)).lines());
        let (mut applied, mut unread) = (Vec::new(), 0..old.len());
        for edit in diff(&old, &new) {
            if let Edit::Kept { old, .. } | Edit::Changed { old, .. } | Edit::Removed { old, .. } = edit {
                prop_assert_eq!(unread.next(), Some(old));
            }
            match edit {
                Edit::Kept { old: index, .. } => applied.push(old[index].clone()),
                Edit::Changed { new: index, .. } | Edit::Added { new: index } => applied.push(new[index].clone()),
                Edit::Removed { .. } => {}
            }
        }
        prop_assert_eq!(unread.next(), None);
        prop_assert_eq!(said(&applied), said(&new));
        prop_assert!(applied.iter().zip(&new).all(|(a, b)| a.depth == b.depth && (!b.has_ref() || a.key == b.key)));
    }

    #[test]
    fn continuing_yields_every_line_once(page in pages(), budget in 900..2000usize) {
        let (mut seen, mut from) = (Vec::new(), Some(1));
        while let Some(start) = from.take() {
            let mut shown = budget::from_the_top(&page.dom_from(start).lines(STYLE), budget);
            from = shown.pop_if(|line| line.is_gap()).map(|gap| gap.start);
            prop_assert!(from.is_none_or(|next| next > start));
            seen.extend(shown);
        }
        prop_assert_eq!(said(&seen), said(&page.lines()));
    }

    #[test]
    fn a_whole_snapshot_loses_no_word_and_no_control(page in pages()) {
        let (dom, lines) = (page.dom_from(1), page.lines());
        let all = said(&lines).concat();
        for node in dom.nodes() {
            prop_assert!(all.contains(node.fact().text.trim()));
            let is_shown = || lines.iter().any(|line| line.key == node.key() && line.kind == Kind::Control);
            prop_assert!(!matches!(node.tag(), "a" | "button") || is_shown());
        }
    }

    #[test]
    fn a_snapshot_keeps_to_its_budget(page in pages(), budget in 600..2000usize, screen in 0..40usize) {
        let mut lines = page.lines();
        for (index, line) in lines.iter_mut().enumerate() {
            line.flags = if index.abs_diff(screen) < 5 { Flags::ON_SCREEN } else { Flags::empty() };
        }
        prop_assert!(memory().page(lines, Filter::default(), budget).chars().count() <= budget);
    }
}
