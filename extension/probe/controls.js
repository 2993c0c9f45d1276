// Tells whether a point inside an element belongs to that element, or to another control that it holds.
/* global boxOf, flatChildren, flatParent, flatPath, isRendered, unclobbered -- dom.js */
/* global listening -- listeners.js */

const roles = (/** @type {string} */ names) =>
  names
    .split(" ")
    .map((role) => `[role=${role}]`)
    .join();
const TEXT_FIELDS = `textarea, [contenteditable]:not([contenteditable=false]), input:read-write, ${roles("textbox searchbox")}`;
/** These hold other controls, and their text is not that of the item around them. */
const LISTS = `[role=treeitem] [role=group], ${roles("menu menubar listbox tree tablist radiogroup dialog")}`;
const CONTROLS = `a[href], button, input, select, summary, iframe, frame, embed, object, [controls], ${TEXT_FIELDS},
  ${roles("button link checkbox radio switch menuitem menuitemcheckbox menuitemradio option tab treeitem combobox slider spinbutton")}`;

/** @param {Element} element */
function isControl(element) {
  return (
    unclobbered(element).matches(`${CONTROLS}, ${LISTS}`) ||
    (element instanceof HTMLLabelElement && element.control !== null)
  );
}

/**
 * A part that only a listener or the cursor marks may be a control, or just the face of the element around it.
 * @param {Element} element
 */
function mayBeControl(element) {
  const points = (/** @type {Element | null} */ of) => of !== null && getComputedStyle(of).cursor === "pointer";
  return (
    listening.has(element) ||
    unclobbered(element).hasAttribute("onclick") ||
    (points(element) && !points(flatParent(element)))
  );
}

/**
 * The rendered text and the outermost controls in an element, without those of the lists that it holds.
 * @param {Element} element
 */
function ownParts(element) {
  const parts = { texts: /** @type {Text[]} */ ([]), controls: /** @type {Element[]} */ ([]) };
  let budget = 2000;
  /** @type {(parent: Element, inControl: boolean) => void} */
  const visit = (parent, inControl) => {
    for (const child of flatChildren(parent)) {
      if (budget-- <= 0) return;
      if (child instanceof Text && child.data.trim()) parts.texts.push(child);
      if (!(child instanceof Element) || !isRendered(child) || unclobbered(child).matches(LISTS)) continue;
      if (!inControl && isControl(child)) parts.controls.push(child);
      visit(child, inControl || isControl(child));
    }
  };
  visit(element, false);
  return parts;
}

/**
 * Whose a click is that lands on the last of `path`, which leads down from just inside `element`.
 * `proxy`: a control's that stands for the whole element, as a list item's only link does. It is used only if the
 * element has no point of its own.
 * @param {Element} element
 * @param {Element[]} path
 * @returns {{ owner: "own" | "proxy" | "other", control?: Element }}
 */
function ownerOfClick(element, path) {
  const isNative = unclobbered(element).matches("a[href], button, summary, label");
  const inner = path.filter((below) => isControl(below) || (!isNative && mayBeControl(below)));
  const labelled = element instanceof HTMLLabelElement ? element.control : null;
  if (inner.every((below) => below === labelled)) return { owner: "own" };
  const { texts, controls } = ownParts(element);
  const length = (/** @type {Text[]} */ some) => some.reduce((sum, text) => sum + text.data.trim().length, 0);
  const area = (/** @type {Element} */ of) => boxOf(of).width * boxOf(of).height;
  let owner = /** @type {"own" | "proxy"} */ ("own");
  for (const control of inner) {
    const held = texts.filter((text) => flatPath(text).includes(control));
    const isAll =
      texts.length > 0
        ? held.length === texts.length
        : controls.every((other) => flatPath(control).includes(other) || flatPath(other).includes(control));
    // In a drawing, a shape's words lie over it and not in it.
    const isFace =
      (held[0] === texts[0] && length(held) * 2 > length(texts)) ||
      (control instanceof SVGElement && area(control) * 2 > area(element));
    if (unclobbered(control).matches(LISTS)) return { owner: "other", control: inner.at(-1) ?? control };
    if (control instanceof HTMLLabelElement ? isAll : !isControl(control) && isFace) continue;
    if (!isAll && !unclobbered(control).matches(TEXT_FIELDS)) return { owner: "other", control };
    owner = "proxy";
  }
  return { owner };
}
