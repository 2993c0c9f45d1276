//! Puts a table's row on one line.

use crate::dom::Node;
use crate::flow::Item;
use crate::line::{Kind, Line};
use crate::role;
use crate::tree::essentials;

/// A row with more text than this keeps a line for each cell.
const ROW_BYTES: usize = 1000;

/// Whether a cell is itself something to select, edit or sort by.
pub fn is_operable(cell: Node) -> bool {
    ["tabindex", "aria-selected", "aria-sort"].iter().any(|name| cell.attr(name).is_some())
}

/// Makes the cells' text the row's value, and gives the lines that must stay below it.
/// A row with more structure than one line can tell keeps its cells.
pub fn compact_row(row: &mut Line, cells: Vec<Item>) -> Vec<Item> {
    let text_of = |cell: &Item| {
        let mut pieces = Vec::new();
        (role::is_cell(cell.line.role) && flat_text(cell, &mut pieces)).then(|| pieces.join(" ").replace('|', "\\|"))
    };
    let Some(texts) = cells.iter().map(text_of).collect::<Option<Vec<_>>>() else { return cells };
    if texts.iter().map(String::len).sum::<usize>() > ROW_BYTES {
        return cells;
    }
    if !cells.is_empty() && cells.iter().all(|cell| cell.line.role == "columnheader") {
        row.states += " [header]";
    }
    let last = texts.iter().rposition(|text| !text.is_empty()).map_or(0, |last| last + 1);
    texts[..last].join(" | ").trim().clone_into(&mut row.value);
    essentials(cells)
}

/// Gathers the text of `item`. False if it holds something that needs lines of its own.
fn flat_text<'a>(item: &'a Item, pieces: &mut Vec<&'a str>) -> bool {
    let line = &item.line;
    if line.is_gap() || matches!(line.role, "iframe" | "list" | "heading" | "form") || role::is_table(line.role) {
        return false;
    }
    let own = match (line.kind, line.role) {
        (_, "link" | "generic") if line.kind == Kind::Control => [line.name.as_str(), ""],
        (Kind::Control, role) if !role::is_cell(role) => return true,
        _ => [line.name.as_str(), line.value.as_str()],
    };
    pieces.extend(own.into_iter().filter(|piece| !piece.is_empty()));
    item.children.iter().filter(|child| !child.line.joined).all(|child| flat_text(child, pieces))
}
