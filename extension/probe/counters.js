// The values of CSS counters, which no computed style gives.
/* global doc, flatChildren, unclobbered -- dom.js */

/** The most elements that are counted through. A counter after them reads "#". */
const COUNTED_ELEMENTS = 30_000;

const COUNTER = /counter(s?)\(([^\s,)]+)(?:, "((?:[^"\\]|\\.)*)")?(?:, ([\w-]+))?\)/g;
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

/** @type {(value: number, style: string) => string} */
function counterText(value, style) {
  const isLettered = value > 0 && value < 4000 && /alpha|latin|roman/.test(style);
  if (!isLettered) return style === "none" ? "" : String(value).padStart(style.endsWith("zero") ? 2 : 1, "0");
  let text = "";
  for (const [letters, worth] of style.endsWith("roman") ? Object.entries(ROMAN) : [])
    for (; value >= worth; value -= worth) text += letters;
  for (; value > 0; value = Math.floor((value - 1) / 26)) text = String.fromCharCode(97 + ((value - 1) % 26)) + text;
  return style.startsWith("upper") ? text.toUpperCase() : text;
}

/** Goes through the document in order, as far as it is asked to. */
class Counters {
  /** Each name's nested counters, with the element at whose end each goes out of scope. */
  #open = /** @type {Map<string, { value: number, scope: Node }[]>} */ (new Map());
  /** What is left to do, last first. A side stands for a pseudo-element, and "end" for the element's end. */
  #steps = /** @type {[Element, string, Node][]} */ ([[doc.documentElement, "", document]]);
  #contents = /** @type {Map<Element, Record<string, string>>} */ (new Map());
  #count = 0;

  /** @type {(element: Element, side: string, content: string) => string} */
  resolve(element, side, content) {
    while (!this.#contents.get(element)?.[side] && this.#count < COUNTED_ELEMENTS) {
      const step = this.#steps.pop();
      if (!step) break;
      this.#take(...step);
    }
    return this.#contents.get(element)?.[side] ?? content.replace(COUNTER, '"#"');
  }

  /** @type {(element: Element, side: string, scope: Node) => void} */
  #take(element, side, scope) {
    if (side === "end") {
      for (const nested of this.#open.values()) while (nested.at(-1)?.scope === element) nested.pop();
      return;
    }
    const style = getComputedStyle(element, side);
    if (style.display === "none" || (side && style.content === "none")) return;
    const isList = !side && /^(ol|ul|menu)$/.test(unclobbered(element).localName);
    const first = element instanceof HTMLOListElement ? element.start : 1;
    this.#change(`${isList ? `list-item ${first - 1}` : ""} ${style.counterReset}`, scope, null);
    const isItem = style.display.includes("list-item") && !style.counterIncrement.includes("list-item");
    this.#change(`${isItem ? "list-item 1" : ""} ${style.counterIncrement}`, scope, 1);
    this.#change(style.counterSet, scope, 0);
    if (side) {
      const content = style.content.replace(COUNTER, (_, isNested, name, between = "", kind = "decimal") => {
        const values = (this.#open.get(name) ?? []).map(({ value }) => value).slice(isNested ? 0 : -1);
        return `"${(values.length > 0 ? values : [0]).map((value) => counterText(value, kind)).join(between)}"`;
      });
      this.#contents.set(element, { ...this.#contents.get(element), [side]: content });
      return;
    }
    this.#count++;
    this.#steps.push([element, "end", scope], [element, "::after", element]);
    for (const child of flatChildren(element).reverse())
      if (child instanceof Element) this.#steps.push([child, "", element]);
    this.#steps.push([element, "::before", element]);
  }

  /**
   * @param {string} declared Names, each with a number.
   * @param {Node} scope
   * @param {0 | 1 | null} kept How much of the old value stays. Null begins a new counter.
   */
  #change(declared, scope, kept) {
    for (const [, name = "", number] of declared.matchAll(/(\S+) (-?\d+)/g)) {
      const nested = this.#open.get(name) ?? [];
      this.#open.set(name, nested);
      if (kept === null ? nested.at(-1)?.scope !== scope : nested.length === 0) nested.push({ value: 0, scope });
      const counter = nested.at(-1);
      if (counter) counter.value = counter.value * (kept ?? 0) + Number(number);
    }
  }
}
