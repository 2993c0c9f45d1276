//! Finds a page's list of items, and the control that leads to more of them.

use std::collections::BTreeMap;

use tabhand_protocol::{bare_or_quoted, clip};

use crate::dom::{Dom, Node};
use crate::facts::Flags;
use crate::html::outermost;
use crate::text::{collapse, words};
use crate::{role, urls};

/// The most characters of one item.
const ITEM_CHARS: usize = 2000;

/// What the items of one list have in common. It finds them again on the next page, however few they are.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    parent: String,
    item: String,
}

fn shape(node: Node) -> Option<Shape> {
    let first_class = |node: Node| {
        format!("{}.{}", node.tag(), node.attr("class").and_then(|all| all.split(' ').next()).unwrap_or(""))
    };
    // Rows often alternate their classes.
    let item = if matches!(node.tag(), "tr" | "li") { node.tag().to_owned() } else { first_class(node) };
    let is_header = node.children().any(|cell| cell.role() == "columnheader");
    (!node.is_text() && !is_header && !role::is_cell(node.role()))
        .then_some(Shape { parent: first_class(node.parent()?), item })
}

fn is_page_furniture(node: Node) -> bool {
    node.tag() == "select" || matches!(node.role(), "navigation" | "banner" | "contentinfo" | "complementary" | "menu")
}

fn content<'a>(dom: &'a Dom) -> impl Iterator<Item = Node<'a>> {
    dom.documents().into_iter().flat_map(|dom| dom.root().walk(|node| !node.is_hidden() && !is_page_furniture(node)))
}

/// The shape of the page's most substantial run of like siblings.
pub fn detect(dom: &Dom) -> Option<Shape> {
    let best_in = |parent: Node| {
        let mut groups: BTreeMap<Shape, (usize, usize)> = BTreeMap::new();
        for (shape, child) in parent.children().filter_map(|child| Some((shape(child)?, child))) {
            // Each item counts only so much, or a page's few large sections would beat the list inside one of them.
            let length = child
                .and_descendants()
                .take(60)
                .filter(|node| node.is_text())
                .map(|text| text.fact().text.trim().len());
            let (count, weight) = groups.entry(shape).or_default();
            (*count, *weight) =
                (*count + 1, *weight + length.sum::<usize>().min(40) * if child.tag() == "p" { 1 } else { 2 });
        }
        groups.into_iter().filter(|(_, (count, _))| *count > 1).map(|(shape, (_, weight))| (weight, shape)).max()
    };
    content(dom).filter_map(best_in).max().filter(|(weight, _)| *weight > 0).map(|(_, shape)| shape)
}

/// The items of that shape, or those that the gathering's selector marked.
pub fn select<'a>(dom: &'a Dom, wanted: Option<&Shape>) -> Vec<Node<'a>> {
    match wanted {
        Some(wanted) => content(dom).filter(|&node| shape(node).as_ref() == Some(wanted)).collect(),
        None => outermost(dom.root(), &|node| node.has(Flags::MARKED)),
    }
}

/// An item on one line: its blocks of text, then its first link.
pub fn describe(item: Node, page_url: &str) -> Option<String> {
    let text = item.text();
    let mut pieces: Vec<_> = text.lines().map(collapse).filter(|piece| !piece.is_empty()).collect();
    let fields = item.and_descendants().filter(|node| matches!(node.tag(), "input" | "select" | "textarea"));
    pieces.extend(fields.map(Node::value).filter(|value| !value.is_empty()));
    if pieces.is_empty() {
        pieces.extend(item.and_descendants().map(Node::name).find(|name| !name.is_empty()));
    }
    let href = item.and_descendants().find_map(|node| node.attr("href").filter(|href| href.starts_with("http")));
    // Against the origin alone, so that the link means the same on whichever page the collecting ends.
    let origin: String = page_url.split_inclusive('/').take(3).collect();
    let link = href.map_or(String::new(), |href| format!(" ({})", urls::shorten(href, &origin)));
    (!pieces.is_empty()).then(|| bare_or_quoted(&(clip(&pieces.join(" | "), ITEM_CHARS) + &link)))
}

/// The control that most likely leads to the next items. Only a plain "next" or "more" will do: this gets clicked.
pub fn next_control<'a>(dom: &'a Dom, items: &[Node]) -> Option<Node<'a>> {
    const NEXT: &[&str] = &["next", "older", "weiter", "suivant", "siguiente", "próxima", "次へ", "下一页"];
    const MORE: &[&str] = &["load", "show", "see", "view"];
    const FILLER: &[&str] =
        &["go", "to", "page", "results", "items", "posts", "entries", "products", "the", "comments"];
    let in_an_item = |node: Node| node.and_ancestors().any(|above| items.iter().any(|item| item.key() == above.key()));
    // A pager of bare numbers goes on with the one after the current page's.
    let current = outermost(dom.root(), &|node| node.attr("aria-current") == Some("page"));
    let following = current
        .iter()
        .find_map(|page| page.text().trim().parse::<u32>().ok())
        .map(|page| (u64::from(page) + 1).to_string());
    let rank = |node: Node| {
        let name = node.name_as(true).text;
        let words = words(&name);
        let words: Vec<_> = words.iter().map(String::as_str).filter(|word| !FILLER.contains(word)).collect();
        match words[..] {
            _ if node.attr("rel").is_some_and(|rel| rel.split(' ').any(|token| token == "next")) => Some(4),
            [word] if NEXT.contains(&word) => Some(3),
            [verb, "more"] if MORE.contains(&verb) => Some(2),
            ["more"] => Some(1),
            [] if matches!(name.as_str(), "›" | ">" | "→" | "»") => Some(i32::from(name != "»")),
            [] if following.as_deref() == Some(node.text().trim()) => Some(1),
            _ => None,
        }
    };
    let controls = outermost(dom.root(), &|node| matches!(node.role(), "link" | "button") || node.has(Flags::POINTER));
    let ranked =
        controls.into_iter().filter_map(|node| Some((rank(node)?, node))).filter(|(_, node)| !in_an_item(*node));
    ranked.max_by_key(|(rank, _)| *rank).map(|(_, node)| node)
}
