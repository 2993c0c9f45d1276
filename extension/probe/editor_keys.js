// Reads and selects all of a code editor's text, of which it draws only a part, through its own keys and its copy event.
//
// The events are made here, and come in one run, so the person's own keys cannot come between them and the system's
// clipboard is never touched.

/** @typedef {{ text: string, start: number, end: number }} TextAndSelection */

const KEY_CODES = { End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

/** The most keys that one selection may take. */
const MOST_KEYS = 3000;

const lineBreaksIn = (/** @type {string} */ text) => text.split("\n").length - 1;

class EditorKeys {
  #isMac = navigator.platform.startsWith("Mac");
  #keysLeft = MOST_KEYS;

  /**
   * @param {HTMLElement} input It must have the focus.
   * @param {boolean} isOneRow Tells an empty editor, which may give its one line, from one that holds a line break.
   */
  constructor(input, isOneRow) {
    this.input = input;
    this.isOneRow = isOneRow;
  }

  /**
   * True if the editor took the key.
   * @param {keyof typeof KEY_CODES} key
   */
  #press(key, { shift = false, command = false } = {}) {
    const modifiers = { shiftKey: shift, ctrlKey: command && !this.#isMac, metaKey: command && this.#isMac };
    const named = { key, code: key, keyCode: KEY_CODES[key] };
    const init = { ...named, ...modifiers, bubbles: true, cancelable: true, composed: true };
    const isTaken = !this.input.dispatchEvent(new KeyboardEvent("keydown", init));
    this.input.dispatchEvent(new KeyboardEvent("keyup", init));
    this.#keysLeft--;
    return isTaken;
  }

  /** @type {(edge: "Home" | "End", shift: boolean) => boolean} */
  #toEdge(edge, shift) {
    return this.#press(this.#isMac ? (edge === "Home" ? "ArrowUp" : "ArrowDown") : edge, { shift, command: true });
  }

  /** The selected text. With none selected, some editors give the caret's line. */
  #copy() {
    const area = this.input instanceof HTMLTextAreaElement ? this.input : null;
    // An editor that leaves copying to the browser keeps the selection in its input.
    const [held, kept] = [area?.value, area?.value.slice(area.selectionStart, area.selectionEnd) ?? ""];
    const clipboardData = new DataTransfer();
    const event = new ClipboardEvent("copy", { clipboardData, cancelable: true });
    const isLeft = this.input.dispatchEvent(event);
    // There the caret's line would pass for a selection the next time.
    if (isLeft && area && area.value !== held && !kept) area.value = "";
    return (isLeft ? kept : clipboardData.getData("text/plain")).replaceAll("\r\n", "\n");
  }

  /** The same after a key, by when an editable element's own selection tells whether there is any. */
  #selected() {
    return this.input.isContentEditable && getSelection()?.isCollapsed ? "" : this.#copy();
  }

  /**
   * Extends an empty selection until it holds `wanted`.
   * @param {string} wanted
   * @param {boolean} forward
   */
  #extend(wanted, forward) {
    let held = "";
    for (let round = 0; held !== wanted && round < 60; round++) {
      const [short, long] = held.length < wanted.length ? [held, wanted] : [wanted, held];
      const between = forward ? long.slice(short.length) : long.slice(0, long.length - short.length);
      const isOnward = (short === held) === forward;
      // Wrapped and folded lines, and keys that pass over several characters, make each move a guess.
      const lines = round < 20 ? lineBreaksIn(between) : 0;
      const count = lines || Math.ceil(between.length / 2);
      if (count === 0 || count > this.#keysLeft) return false;
      const key = lines ? (isOnward ? "ArrowDown" : "ArrowUp") : isOnward ? "ArrowRight" : "ArrowLeft";
      for (let pressed = 0; pressed < count; pressed++) this.#press(key, { shift: true });
      held = this.#selected();
    }
    return held === wanted;
  }

  /** @param {TextAndSelection} wanted */
  select({ text, start, end }) {
    const isFromEnd = text.length - start < start;
    const passed = isFromEnd ? text.slice(start) : text.slice(0, start);
    this.#toEdge(isFromEnd ? "End" : "Home", false);
    if (start === 0 && end === text.length) return (this.#toEdge("End", true), true);
    if (!this.#extend(passed, !isFromEnd)) return false;
    if (passed) this.#press(isFromEnd ? "ArrowLeft" : "ArrowRight");
    // Always forward: on a busy machine, an editor may misread its own backward selection from its text area.
    return this.#extend(text.slice(start, end), true);
  }

  /**
   * Selects from the selection's anchor to the start and then to the end, which leaves the anchor in place, and puts
   * the selection back. Null if the editor does not know these keys.
   * @returns {TextAndSelection | null}
   */
  read() {
    const selected = this.#copy();
    this.#press("ArrowRight", { shift: true });
    const nudged = this.#selected();
    const knowsHome = this.#toEdge("Home", true);
    let head = this.#selected();
    if (!this.#toEdge("End", true) && !knowsHome) return null;
    let tail = this.#selected();

    const line = (/** @type {string} */ text) => text.replace(/\n$/, "");
    const mayBeAtEdge = line(head) === tail.split("\n", 1)[0] || line(tail) === head.slice(head.lastIndexOf("\n") + 1);
    if (head && tail && mayBeAtEdge) {
      // One of the two may be the line that stands for an empty selection.
      this.#toEdge("Home", false);
      this.#toEdge("End", true);
      const copied = this.#selected();
      const whole = copied === "\n" && this.isOneRow ? "" : copied;
      if (whole !== head + tail) [head, tail] = whole === tail ? ["", whole] : [whole, ""];
      this.select({ text: whole, start: head.length, end: head.length });
    } else if (tail) {
      this.#press("ArrowLeft");
    }

    // The nudge tells a real selection from such a line: it has grown or shrunk by a character.
    const isOne = (/** @type {string} */ text) => [...text].length === 1;
    const hasGrown = nudged.startsWith(selected) && (nudged !== selected || (selected === tail && !isOne(tail)));
    const hasShrunk = isOne(selected)
      ? !isOne(nudged) && (tail !== "" || !`\n${head}`.endsWith(`\n${selected}`)) && selected !== "\n"
      : nudged !== "" && nudged !== selected && selected.endsWith(nudged);
    const after = hasGrown && tail.startsWith(selected) ? selected : "";
    const before = !after && hasShrunk && head.endsWith(selected) ? selected : "";
    if (after && after === tail) this.#toEdge("End", true);
    else if (before && before === head) this.#toEdge("Home", true);
    else this.#extend(after || before, after !== "");
    return { text: head + tail, start: head.length - before.length, end: head.length + after.length };
  }
}
