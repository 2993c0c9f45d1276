//! Merged cells keep their columns.

use tabhand_tests::{Shared, json};

#[test]
fn merged_cells_keep_their_columns() {
    let shared = Shared::blank();
    let page = shared.show(
        r#"<table><tr><th>Plan<th>Term<th>Price<th>Note
          <tbody><tr><td rowspan=2>Basic<td>Month<td>9<tr><td>Year<td>90
          <tr><td colspan=2>A<td rowspan=2>B<td>C<tr><td>D<td>E<td>F
          <tr><td rowspan=0>G<td style="visibility: hidden">x<td rowspan=9>H<tr><td>I<td>J<tr><td><ul><li>K</ul><td>L
          <tbody><tr><td>M<td>N</table>
        <div role=table><div role=row><div role=cell aria-colspan=2>O</div><div role=cell>P</div></div></div>"#,
    );
    let rows =
        [": | Year | 90", ": A |  | B | C", ": D | E |  | F", ": G |  | H", ": | I |  | J", ": M | N", ": O |  | P"];
    page.has_all(&rows).has("cell [column=4]: L");
    let read = shared.ok("read", json!({ "mode": "tables" })).text.replace(' ', "");
    for row in ["||Year|90||", "|A||B|C|", "|D|E||F|", "|G||H||", "||I||J|", "||K||L|", "|M|N|||", "|O||P|"] {
        assert!(read.lines().any(|line| line.strip_prefix('>') == Some(row)), "no {row} in {read}");
    }
}

#[test]
fn a_cell_reaches_down_from_rows_that_were_passed_over() {
    let shared = Shared::blank();
    let rows: String = (1..2000).map(|row| format!("<tr id=r{row}><td>Row {row}<td>x")).collect();
    shared.show(&format!("<table><tr><td rowspan=1500>Group<td>Row 0<td>x{rows}</table>"));
    shared.tab.eval("r1495.scrollIntoView()");
    shared.snapshot().has(": | Row 1499 | x").has(": Row 1500 | x");
    shared.ok("snapshot", json!({ "target": "#r700" })).has(": | Row 700 | x");
}
