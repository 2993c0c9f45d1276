//! Lists that change under the agent: rewritten in place, built anew, filtered.

use tabhand_tests::{Shared, json};

#[test]
fn rows_that_look_alike_are_told_apart_when_they_move_up() {
    let shared = Shared::blank();
    for records in [
        "['2024-05-01 £10', '2024-05-02 £20', '2024-05-03 £30']",
        "['Dentist 09:00', 'Dentist 10:00', 'Dentist 11:00']",
        "['<input value=A>', '<input value=B>', '<input value=C>']",
    ] {
        let page = shared.show(&format!(
            "<table id=t>{}</table><script>var records = {records};
            const draw = () => [...t.rows].forEach((row, i) => i in records ? row.cells[0].innerHTML = records[i] : row.remove());
            onclick = event => {{ records.splice(event.target.closest('tr').rowIndex, 1); draw() }}; draw()</script>",
            "<tr><td><td><button>Delete</button>".repeat(3)
        ));
        let lines = page.text.lines().filter(|line| line.contains("button \"Delete\""));
        let refs: Vec<_> = lines.filter_map(|line| line.split_once("ref=")?.1.strip_suffix(']')).collect();
        shared.click(refs[0]);
        shared.call("click", json!({ "target": refs[1] })).fails("stale-ref");
        shared.tab.holds("records.length", 2);
    }

    let page = shared.show(
        &"<li>Kettle <span>1</span> <button onclick='this.previousElementSibling.textContent++'>+</button>".repeat(2),
    );
    let step = json!({ "tool": "click", "arguments": { "target": page.ref_of("button \"+\"") } });
    shared.ok("batch", json!({ "steps": [step, step, step] })).has_in("Changes", "Kettle 4");
    shared.tab.holds("document.querySelector('span').textContent", "4");
}

#[test]
fn changes_name_what_a_list_now_holds() {
    let shared = Shared::blank();
    let rows: String = (0..1500).map(|row| format!("<tr><td>Row {row}.<td>x")).collect();
    shared.show(&format!(
        "<button onclick='for (const row of t.rows) row.hidden = row.rowIndex % 500 != 499'>Filter</button><table id=t>{rows}</table>"
    ));
    shared.click("button").has_all(&["Row 499.", "Row 999.", "Row 1499."]);

    let options: String = (0..100).map(|option| format!("<option>N{option}")).collect();
    shared.show(&format!("<select>{options}</select><p>$19<sup>99</sup>")).has("75 more options").has("$19^99");
    shared.find("N99").lacks("Changes");
}
