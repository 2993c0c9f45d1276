// Describes one element. `extension-wasm/snapshot/src/facts.rs` reads this, and says what each value and flag means.

/**
 * @typedef {object} Fact
 * @property {number | null} p Parent.
 * @property {number} i Id.
 * @property {number} f Flags.
 * @property {string} t Tag.
 * @property {string} x Text.
 * @property {Record<string, string> | undefined} a Attributes.
 * @property {Record<string, unknown> | undefined} m More.
 * @property {number[] | undefined} r Bounds.
 * @property {number} n Count.
 * @property {number} g Elements.
 */

/**
 * All facts have one shape, which keeps the code that handles them fast.
 * @param {number} parent Below zero for a root.
 * @param {number} i
 * @param {number} f
 * @param {string} t
 * @returns {Fact}
 */
function newFact(parent, i, f, t, x = "") {
  return { p: parent < 0 ? null : parent, i, f, t, x, a: undefined, m: undefined, r: undefined, n: 0, g: 0 };
}

/**
 * A fact as it is sent: its values in order, without the empty ones at the end.
 * @param {Fact} fact
 */
function packed({ p, i, f, t, x, a, m, r, n, g }) {
  if (m || r || n) return [p, i, f, t, x, a ?? {}, m, r, n, g];
  if (a) return [p, i, f, t, x, a];
  return x ? [p, i, f, t, x] : [p, i, f, t];
}

const FLAG = {
  block: 1 << 0,
  boxed: 1 << 1,
  hidden: 1 << 2,
  invisible: 1 << 3,
  pointer: 1 << 4,
  listens: 1 << 5,
  focused: 1 << 6,
  disabled: 1 << 7,
  checked: 1 << 8,
  mixed: 1 << 9,
  editable: 1 << 10,
  invalid: 1 << 11,
  modal: 1 << 12,
  repeated: 1 << 13,
  pre: 1 << 14,
  secret: 1 << 15,
  faint: 1 << 16,
  marked: 1 << 17,
  onScreen: 1 << 18,
  near: 1 << 19,
  lead: 1 << 20,
  root: 1 << 21,
  unseen: 1 << 22,
  dirty: 1 << 23,
};

const ATTRIBUTES = new Set(
  `role title alt placeholder id name tabindex draggable for list multiple size scope open label readonly required
   autocomplete maxlength target rel colspan rowspan start data-testid data-icon`.split(/\s+/),
);
const RECORD_KEY = /^data-(.*-)?(id|key)$/;
const MOUSE_HANDLER = /^on(click|dblclick|mouse(down|up|over|enter)|pointer(down|up)|contextmenu|drop|dragover)$/;
const INVITING_CURSORS = new Set(["pointer", "grab", "move"]);

/** Elements that have a listener for the mouse, which only the debugger can find out. */
const listening = new WeakSet();

/** Fields that have been password fields, and what those last held: "show password" changes or replaces the field. */
const passwordFields = new WeakSet();
/** @type {Map<number, string>} */
const passwordValues = new Map();

/**
 * @param {Fact} fact
 * @param {string} key
 * @param {unknown} value
 */
function addMore(fact, key, value) {
  (fact.m ??= {})[key] = value;
}

/**
 * @param {Fact} fact
 * @param {string} text
 * @param {number} longest
 */
function setText(fact, text, longest) {
  fact.x = text.length > longest ? text.slice(0, longest) : text;
  if (text.length > longest) fact.n = text.length - longest;
}

/** @param {string} attribute */
const clipped = (attribute) => (attribute.length > 5000 ? `${attribute.slice(0, 5000)}…` : attribute);

/**
 * @param {Element} element
 * @param {Fact} fact
 * @param {boolean} withClass
 */
function describeAttributes(element, fact, withClass) {
  const plain = safe(element);
  /** @type {Record<string, string>} */
  const kept = {};
  let any = false;
  for (const name of plain.getAttributeNames()) {
    if (ATTRIBUTES.has(name) || name.startsWith("aria-") || (name === "class" && withClass) || RECORD_KEY.test(name)) {
      kept[name] = clipped(plain.getAttribute(name) ?? "");
      any = true;
    } else if (name === "href" || name === "xlink:href" || (name === "src" && fact.t === "img")) {
      const resolved = name === "href" && "href" in plain && plain.href;
      const url = typeof resolved === "string" ? resolved : (plain.getAttribute(name) ?? "");
      if (fact.t === "a" || fact.t === "area") kept.href = clipped(url);
      else if (!url.startsWith("data:")) kept.icon = url.split("?")[0]?.split(/[/#]/).pop()?.slice(0, 60) ?? "";
      any = true;
    } else if (MOUSE_HANDLER.test(name)) {
      fact.f |= FLAG.listens;
    }
  }
  const title = element instanceof SVGElement && element.querySelector(":scope > title")?.textContent;
  if (title) kept.title = clipped(title);
  if (any || title) fact.a = kept;
}

/**
 * @param {Element} field
 * @param {CSSStyleDeclaration} style
 * @param {Fact} fact
 */
function describeConcealment(field, style, fact) {
  const input = field instanceof HTMLInputElement ? field : null;
  if (input?.type === "password" || style.getPropertyValue("-webkit-text-security") !== "none") passwordFields.add(field);
  if (passwordFields.has(field) && input?.value && passwordValues.size < 50) passwordValues.set(idOf(field), input.value);
  if (passwordFields.has(field) || (input && [...passwordValues.values()].includes(input.value))) fact.f |= FLAG.secret;
}

/**
 * @param {Element} element
 * @param {Fact} fact
 * @param {number} longest
 */
function describeField(element, fact, longest) {
  if (element instanceof HTMLInputElement) {
    const attributes = (fact.a ??= {});
    attributes.type = element.type;
    if (/^(button|submit|reset|image)$/.test(element.type)) attributes.value = element.value;
    if (element.checked) fact.f |= FLAG.checked;
    if (element.indeterminate && element.type === "checkbox") fact.f |= FLAG.mixed;
    setText(fact, element.files ? [...element.files].map((file) => file.name).join(", ") : element.value, longest);
  } else if (element instanceof HTMLTextAreaElement) {
    setText(fact, element.value, longest);
  } else if (element instanceof HTMLSelectElement) {
    setText(fact, [...element.selectedOptions].map((option) => option.label).join(", "), longest);
  } else {
    if (element instanceof HTMLOptionElement && element.selected) fact.f |= FLAG.checked;
    if (element instanceof HTMLMeterElement) fact.x = String(element.value);
    if (element instanceof HTMLProgressElement && element.position >= 0) fact.x = `${Math.round(element.position * 100)}%`;
    return;
  }
  // An empty required field is not wrong until the person has tried to get past it.
  if (element.willValidate && !element.validity.valid && (!element.validity.valueMissing || element.matches(":user-invalid"))) {
    fact.f |= FLAG.invalid;
    addMore(fact, "validation", element.validationMessage);
  }
}

/**
 * @param {Element} element
 * @param {Fact} fact
 */
function describeGenerated(element, fact) {
  for (const side of ["::before", "::after"]) {
    const style = getComputedStyle(element, side);
    const content = style.content;
    if (content.includes('"') && content !== '""' && style.display !== "none") addMore(fact, side.slice(2), [content.slice(0, 1000), style.display !== "inline"]);
  }
}

/**
 * Whether an element is built like a sibling beside it, as the rows of a list are.
 * @param {Element} element
 */
function isRepeated(element) {
  const plain = safe(element);
  const first = plain.firstElementChild;
  if (!first) return false;
  const alike = (/** @type {Element | null} */ sibling) => {
    const other = sibling && safe(sibling);
    return (
      other?.localName === plain.localName &&
      other.childElementCount === plain.childElementCount &&
      other.firstElementChild?.localName === first.localName &&
      other.classList[0] === plain.classList[0]
    );
  };
  return alike(plain.nextElementSibling) || alike(plain.previousElementSibling);
}

/**
 * Whether an element is rendered so that nobody can see it: transparent, in no size, or far off the page.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isFaint(element, style) {
  if (style.opacity === "0") {
    // Content that fades in on scrolling is transparent until then.
    const fades = style.transitionDuration !== "0s" || style.animationName !== "none" || style.transform !== "none";
    return !fades || boxOf(element).top < innerHeight;
  }
  if (style.fontSize === "0px" || style.color === "rgba(0, 0, 0, 0)") return !safe(element).firstElementChild && style.backgroundClip !== "text";
  if (style.position !== "absolute" && style.position !== "fixed") return parseFloat(style.textIndent) < -900;
  const box = boxOf(element);
  const isClipped = box.width <= 1 && box.height <= 1 && (style.overflowY !== "visible" || style.clip !== "auto");
  return isClipped || parseFloat(style.left) < -900 || parseFloat(style.top) < -5000;
}

/**
 * Spares most elements the many reads of style in `isFaint`.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect | null} box
 */
function mayBeFaint(element, style, box) {
  if (style.opacity === "0" || (box && (box.height <= 1 || box.left < -900 || box.top + scrollY < -900))) return true;
  const { firstChild, firstElementChild } = safe(element);
  return firstChild !== null && !firstElementChild && (style.color === "rgba(0, 0, 0, 0)" || (!box && style.fontSize === "0px"));
}

/**
 * Whether an element has no size and clips what it holds, as a closed drawer or accordion does.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isCollapsed(element, style) {
  if (style.overflowY === "visible" || element === doc.body || element === doc.documentElement) return false;
  const plain = safe(element);
  if (plain.clientHeight > 0 && plain.clientWidth > 0) return false;
  if (style.display === "inline" || style.display === "contents" || !plain.firstElementChild || element instanceof SVGElement) return false;
  const escapes = (/** @type {Element} */ inner) => {
    const { position } = getComputedStyle(inner);
    return position === "fixed" || (position === "absolute" && style.position === "static" && inner instanceof HTMLElement && !plain.contains(inner.offsetParent));
  };
  return !Array.prototype.slice.call(plain.getElementsByTagName("*"), 0, 30).some(escapes);
}

/**
 * The elements that an attribute names, by their ids or through the matching property.
 * @param {Element} element
 * @param {string} attribute
 * @param {string} property
 * @returns {Element[]}
 */
function referredBy(element, attribute, property) {
  const ids = safe(element).getAttribute(attribute);
  if (!ids) return (ids === "" && Reflect.get(element, property)) || [];
  const root = safe(element).getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return [];
  return ids.split(/\s+/, 100).flatMap((id) => safe(root).getElementById(id) ?? []);
}

/** Finds fields' labels. Each field's own `labels` would search the whole document again. */
class LabelIndex {
  /** @type {Map<Node, Map<Element, Element[]>>} */
  #roots = new Map();

  /** @param {Element} field */
  of(field) {
    const root = field.getRootNode();
    let index = this.#roots.get(root);
    if (!index) {
      this.#roots.set(root, (index = new Map()));
      const labels = root instanceof Document || root instanceof ShadowRoot ? safe(root).querySelectorAll("label") : [];
      for (const label of labels) if (label.control) index.set(label.control, [...(index.get(label.control) ?? []), label]);
    }
    return index.get(field) ?? [];
  }
}

/** The modal dialog that makes the rest of the document inert. */
function topModal() {
  const focused = focusedElement();
  const around = focused && elementsAround(focused).find((above) => above instanceof HTMLDialogElement && above.matches(":modal"));
  return around ?? [...doc.querySelectorAll("dialog:modal")].pop() ?? null;
}
