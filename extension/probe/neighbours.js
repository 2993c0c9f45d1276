// What stands beside a field or a row in the markup. A gathering of one element would not take it in.
/* global doc, unclobbered -- dom.js */

/** The most nodes that are searched on each side of a field, and the most boxes that one value is split over. */
const NEIGHBOUR_NODES = 80;
const MOST_BOXES = 10;

/**
 * The inputs of its own type that follow a field on one side with no words between, and the words that end them.
 * @param {Element} field
 * @param {"previousNode" | "nextNode"} step
 */
function runBeside(field, step) {
  let around = /** @type {Node} */ (field);
  for (let depth = 0; depth < 3; depth++) around = unclobbered(around).parentNode ?? around;
  const walker = doc.createTreeWalker(around, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  walker.currentNode = field;
  const input = field instanceof HTMLInputElement ? field : null;
  /** @type {HTMLInputElement[]} */
  const inputs = [];
  let words = "";
  for (let count = 0, node; count < NEIGHBOUR_NODES && (node = walker[step]()); count++) {
    if (node instanceof HTMLInputElement && node.type !== "hidden") {
      if (node.type !== input?.type) break;
      inputs.push(node);
    } else if (node instanceof Text && node.parentElement && /\p{L}/u.test(node.data)) {
      const parent = unclobbered(node.parentElement);
      if (parent.matches("script, style")) continue;
      const label = parent.closest("label");
      const control = label?.control ?? field;
      // Each box of a code may have an unseen label of its own, such as "Digit 2".
      const labelsABox = label && input?.maxLength === 1 && Reflect.get(control, "maxLength") === 1;
      const isAnothers =
        parent.closest("a, button, select, textarea") || (control !== field && !inputs.some((box) => box === control));
      if (labelsABox || !isAnothers) words = parent.contains(field) ? node.data : parent.textContent;
      if (!labelsABox) break;
    }
  }
  return { inputs, words: words.trim().slice(-150) };
}

/**
 * Adds the words before a field, which often label it though the markup does not say so, and the boxes beside it.
 * @param {Element} field
 * @param {Fact} fact
 */
function describeNeighbours(field, fact) {
  const before = runBeside(field, "previousNode");
  const isShort = field instanceof HTMLInputElement && field.value.length <= 8;
  const boxes = isShort ? [...before.inputs.toReversed(), field, ...runBeside(field, "nextNode").inputs] : [];
  if (before.words && before.inputs.length === 0) fact.add("caption", before.words);
  if (boxes.length < 2 || boxes.length > MOST_BOXES) return;
  const group = field.closest("[role=group][aria-label]")?.ariaLabel ?? "";
  fact.add("split", {
    caption: `${group}\n${before.words}`,
    boxes: boxes.map((box) => ({
      value: box.value.slice(0, 20),
      maxLength: box.maxLength,
      names: [box.name, box.id, box.ariaLabel, box.placeholder].join("\n").slice(0, 300),
    })),
  });
}

/**
 * Adds the `colspan` and `rowspan` of the cells in the rows before this one, as far back as they reach into it.
 * @param {Element} row
 * @param {Fact} fact
 */
function describeRowsAbove(row, fact) {
  const group = row.parentElement;
  if (!group?.querySelector(":scope > tr > [rowspan]")) return;
  /** @type {number[][][]} */
  let above = [];
  let reach = 0;
  for (const other of group.children) {
    if (above.length >= reach) [above, reach] = [[], 0];
    if (other === row) break;
    if (!(other instanceof HTMLTableRowElement) || !other.checkVisibility()) continue;
    const cells = [...other.cells].filter((cell) => cell.checkVisibility());
    for (const cell of cells) reach = Math.max(reach, above.length + (cell.rowSpan || Infinity));
    above.push(cells.map((cell) => [cell.colSpan, cell.rowSpan]));
  }
  if (above.length > 0) fact.add("above", above);
}
