// Reads, selects and pastes a field's text by offsets, in UTF-16 units. The worker's `tools/editing.rs` decides what.
/* global boxOf, capture, doc, elementOf, elementsAround, focusedElement, nextFrame -- dom.js */
/* global drawnEditorOf, drawnRows, holdsPlainLines, leavesLinesOut, rememberLines, scrollersOf -- drawn_text.js */
/* global EditorKeys -- editor_keys.js */
/* global sendWheel -- wheel.js */

/** As much as the worker reads of any one text. */
const LONGEST_TEXT = 8 << 20;

/**
 * The text of an editable element, with a line break between blocks, and the place in the DOM at which each part begins.
 * @param {Element} host
 */
function editableText(host) {
  let text = "";
  /** @type {{ at: number, node: Node, offset: number }[]} */
  const places = [];
  const endLine = () => void (text += text === "" || text.endsWith("\n") ? "" : "\n");
  /** @type {(parent: Element, depth: number) => void} */
  const visit = (parent, depth) => {
    const isKept = getComputedStyle(parent).getPropertyValue("white-space-collapse") !== "collapse";
    for (const [index, child] of [...parent.childNodes].entries()) {
      if (child instanceof Text) {
        if (!isKept && !child.data.trim() && boxOf(child).width === 0) continue;
        places.push({ at: text.length, node: child, offset: 0 });
        text += isKept ? child.data : child.data.replace(/[\u00a0\t\n]/g, " ");
      } else if (child instanceof HTMLBRElement) {
        places.push({ at: text.length, node: parent, offset: index });
        text += "\n";
      } else if (child instanceof HTMLElement && depth < 200 && child.ariaHidden !== "true") {
        const { display } = getComputedStyle(child);
        const isBlock = !/^(inline|contents|none|ruby|math)/.test(display);
        if (isBlock) endLine();
        if (display !== "none") visit(child, depth + 1);
        if (isBlock) endLine();
      }
    }
  };
  visit(host, 0);
  const placeOf = (/** @type {number} */ at, isEnd = false) => {
    // Where two texts meet, a selection starts in the second and ends in the first.
    const ending = places.find((part) => part.node instanceof Text && part.at < at && at <= part.at + part.node.length);
    const part = (isEnd ? ending : null) ?? places.findLast((part) => part.at <= at);
    if (!part) return { node: host, offset: 0 };
    return {
      node: part.node,
      offset: part.node instanceof Text ? Math.min(at - part.at, part.node.length) : part.offset,
    };
  };
  const offsetOf = (/** @type {Node} */ node, /** @type {number} */ offset) => {
    const own = places.find((part) => part.node === node && node instanceof Text);
    if (own) return own.at + offset;
    const caret = new Range();
    caret.setStart(node, offset);
    const next = places.find((part) => caret.comparePoint(part.node, part.offset) >= 0);
    const last = places.findLast((part) => caret.comparePoint(part.node, part.offset) < 0);
    if (last?.node instanceof Text && node.contains(last.node)) return last.at + last.node.length;
    return next?.at ?? Infinity;
  };
  return { text: text.replace(/\n$/, ""), placeOf, offsetOf };
}

/**
 * The keys of an editor whose text cannot be taken from the DOM.
 * @param {HTMLElement} field
 */
function keysOf(field) {
  const editor = drawnEditorOf(field);
  if (editor) return new EditorKeys(field, drawnRows(editor).length < 2 && editor.zone.textContent.trim().length < 99);
  return leavesLinesOut(field) ? new EditorKeys(field, false) : null;
}

/**
 * Notes how far an editor and all around it are scrolled, and gives what puts that back.
 * @param {HTMLElement} field
 */
function keepScroll(field) {
  const editor = drawnEditorOf(field);
  const boxes = [...(editor ? scrollersOf(editor) : []), ...elementsAround(field)];
  const places = boxes.map((box) => ({ box, top: box.scrollTop, left: box.scrollLeft }));
  const offset = () => {
    const [zone, frame] = editor ? [boxOf(editor.zone), boxOf(editor.frame)] : [];
    return zone && frame ? [zone.left - frame.left, zone.top - frame.top] : [0, 0];
  };
  const wanted = offset();
  const isNative = editor !== null && scrollersOf(editor).length > 0;
  return async () => {
    // An editor brings its caret into view in the next frame, and may correct its guesses of heights in the one after.
    const strayed = new Set();
    for (const nudge of [0, 1, 0]) {
      await nextFrame();
      for (const { box, top, left } of places) {
        if (box.scrollTop !== top || box.scrollLeft !== left) strayed.add(box);
        // It may also take the first scroll event for the echo of its own.
        const near = (/** @type {number} */ at) => Math.abs(at - nudge);
        if (strayed.has(box)) box.scrollTo({ top: near(top), left: near(left), behavior: "instant" });
      }
    }
    await nextFrame();
    // One that scrolls by script is moved by the wheel, whose effect is found by trying.
    for (const axis of editor && !isNative ? [0, 1] : []) {
      const off = () => (offset()[axis] ?? 0) - (wanted[axis] ?? 0);
      for (let tries = 0, gain = 1; editor && tries < 4 && Math.abs(off()) >= 1; tries++) {
        const [before, delta] = [off(), off() / gain];
        sendWheel(editor.zone, axis ? 0 : delta, axis ? delta : 0);
        await nextFrame();
        await nextFrame();
        gain = (before - off()) / delta || 1;
      }
    }
  };
}

/**
 * All of a field's text, in the parts before, in and after its selection. Null if it does not give them.
 * The focus, the selection and the scrolling stay as they are.
 * @param {{ id: number }} request
 */
async function fieldText({ id }) {
  const field = elementOf(id);
  if (!(field instanceof HTMLElement)) return null;
  const keys = keysOf(field);
  let read = null;
  if (keys) {
    const [scrollBack, focused, hiding] = [keepScroll(field), focusedElement(), new AbortController()];
    const ranges = focused !== field && getSelection()?.rangeCount ? [getSelection()?.getRangeAt(0).cloneRange()] : [];
    // Whatever has the focus must not hear that it was borrowed: a menu would close.
    const isOwn = (/** @type {Event} */ event) =>
      event.composedPath()[0] === field && /^(focus|blur)$/.test(event.type);
    const hide = (/** @type {Event} */ event) => void (isOwn(event) || event.stopImmediatePropagation());
    capture("focus blur focusin focusout", hiding.signal, hide);
    try {
      field.focus({ preventScroll: true });
      // An editable element gets its own selection back only when it hears of the browser's.
      if (field.isContentEditable) doc.dispatchEvent(new Event("selectionchange"));
      if (focusedElement() === field) read = keys.read();
      if (focused instanceof HTMLElement || focused instanceof SVGElement) focused.focus({ preventScroll: true });
      else field.blur();
      const isInField = focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement;
      if (focused !== field && !isInField) getSelection()?.removeAllRanges();
      for (const range of ranges) if (range && !isInField) getSelection()?.addRange(range);
    } finally {
      hiding.abort();
    }
    await scrollBack();
  } else if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const { value: text, selectionStart, selectionEnd } = field;
    read = { text, start: selectionStart ?? text.length, end: selectionEnd ?? text.length };
  } else {
    const { text, offsetOf } = editableText(field);
    const [start = text.length, end = text.length] = selectionIn(field, offsetOf);
    read = { text, start, end };
  }
  if (!read || read.text.length > LONGEST_TEXT) return null;
  const { text, start, end } = read;
  if (keys) rememberLines(field, text);
  const isPlain = keys !== null || "value" in field || holdsPlainLines(field);
  return { before: text.slice(0, start), selected: text.slice(start, end), after: text.slice(end), isPlain };
}

/** @type {(host: Element, offsetOf: (node: Node, offset: number) => number) => number[]} */
function selectionIn(host, offsetOf) {
  const root = host.getRootNode();
  const [range] = getSelection()?.getComposedRanges({ shadowRoots: root instanceof ShadowRoot ? [root] : [] }) ?? [];
  if (!range || !host.contains(range.startContainer) || !host.contains(range.endContainer)) return [];
  return [offsetOf(range.startContainer, range.startOffset), offsetOf(range.endContainer, range.endOffset)];
}

/**
 * Selects a part of the focused field's text. False if it does not stay selected.
 * @param {{ id: number, before: string, selected: string, after: string }} request
 */
async function selectText({ id, before, selected, after }) {
  const field = elementOf(id);
  if (!(field instanceof HTMLElement) || (focusedElement() ?? doc.body) !== field) return false;
  const [start, end] = [before.length, before.length + selected.length];
  const keys = keysOf(field);
  if (keys) return keys.select({ text: before + selected + after, start, end });
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    // Email and number inputs have no selection to set.
    if (field.selectionStart !== null) field.setSelectionRange(start, end);
    return field.selectionStart !== null;
  }
  // Just after it gets the focus, an editor may put its own selection back.
  for (let tries = 0; tries < 12; tries++) {
    const { placeOf } = editableText(field);
    const [from, to] = [placeOf(start, start === end), placeOf(end, true)];
    getSelection()?.setBaseAndExtent(from.node, from.offset, to.node, to.offset);
    await nextFrame();
    await nextFrame();
    const { text, offsetOf } = editableText(field);
    const [first, last] = selectionIn(field, offsetOf).map((at) => Math.min(at, text.length));
    if (first === start && last === end) return true;
  }
  return false;
}

/**
 * Offers text to the focused field as a paste, which an editor takes as it is: with no indenting, closing or completing.
 * @param {{ id: number, text: string }} request
 * @returns {Promise<"taken" | "left" | "unfocused">}
 */
async function pasteText({ id, text }) {
  const field = elementOf(id);
  // An editor of paragraphs may take a run of line breaks for one.
  const hasParagraphs = field.querySelector("p, li, blockquote, h1, h2, h3, h4, h5, h6") !== null;
  const parts = hasParagraphs ? text.split(/(?<=\n)(?=\n)/) : [text];
  for (const [index, part] of parts.entries()) {
    if ((focusedElement() ?? doc.body) !== field) return "unfocused";
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", part);
    const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
    if (field.dispatchEvent(new ClipboardEvent("paste", init)) && index === 0) return "left";
    // An editor may apply its changes in a microtask.
    await Promise.resolve();
  }
  return "taken";
}
