//! Merged cells keep their columns in a table that is too long to be gathered whole.

use tabhand_tests::{Shared, json};

#[test]
fn a_cell_reaches_down_from_rows_that_were_passed_over() {
    let shared = Shared::blank();
    let rows: String = (1..2000).map(|row| format!("<tr id=r{row}><td>Row {row}<td>x")).collect();
    shared.show(&format!("<table><tr><td rowspan=1500>Group<td>Row 0<td>x{rows}</table>"));
    shared.tab.eval("r1495.scrollIntoView()");
    shared.snapshot().has(": | Row 1499 | x").has(": Row 1500 | x");
    shared.ok("snapshot", json!({ "target": "#r700" })).has(": | Row 700 | x");
}
