// What stands for a control on screen, and how to bring a point of it out from under fixed bars.
/* global boxOf, doc, elementAt, elementOf, elementsAround, flatPath, pageScroller, scrollsItself, unclobbered -- dom.js */
/* global visibleBoxes -- visibility.js */
/* global drawnEditorOf -- drawn_text.js */
/* global listening -- listeners.js */
/* global isControl -- controls.js */

const TICKED = "input:is([type=checkbox], [type=radio]), [role=checkbox], [role=radio], [role=switch]";
const RESTYLED = `${TICKED}, input:is([type=range], [role=combobox], [aria-autocomplete])`;

/** The least size of what a person aims at, and the greatest height of what wraps one control. */
const SMALLEST_FACE = 8;
const TALLEST_WRAPPER = 120;

/**
 * What to aim at for a node: itself, and what a page draws in place of a control that it hides.
 * @param {Node} node
 * @returns {Node[]}
 */
function surfacesOf(node) {
  if (!(node instanceof HTMLElement)) return [node];
  const editor = drawnEditorOf(node);
  if (editor) return [editor.frame];
  const viaLabel = node instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(node.type);
  const labels = viaLabel ? [...(node.labels ?? [])] : [];
  const isLabelled = labels.some((label) => visibleBoxes(label).length > 0);
  return [node, ...labels, ...(!isLabelled && unclobbered(node).matches(RESTYLED) ? facesOf(node) : [])];
}

/**
 * Whether a control is reached through something that is not known to work it, as its label is.
 * @param {{ id: number }} request
 */
function isRestyled({ id }) {
  return surfacesOf(elementOf(id))
    .slice(1)
    .some((surface) => !(surface instanceof HTMLLabelElement));
}

/**
 * The drawing beside a control that cannot be seen, and the wrapper around the two.
 * @param {HTMLElement} control
 */
function facesOf(control) {
  const hasSize = (/** @type {Element} */ element) =>
    visibleBoxes(element).some((box) => Math.min(box.width, box.height) >= SMALLEST_FACE);
  const { opacity, clip, clipPath, pointerEvents } = getComputedStyle(control);
  const isDrawn = opacity !== "0" && clip === "auto" && clipPath === "none" && pointerEvents !== "none";
  const isTicked = control.matches(TICKED);
  // What a combobox has chosen often lies over its input.
  if (isDrawn && hasSize(control) && boxOf(control).right > 0 && (isTicked || control.matches("[type=range]")))
    return [];

  const invites = (/** @type {Element} */ element) =>
    listening.has(element) ||
    unclobbered(element).hasAttribute("onclick") ||
    getComputedStyle(element).cursor === "pointer";
  const wrapper = elementsAround(control).slice(1, 4).find(hasSize);
  if (!wrapper || wrapper === doc.body || boxOf(wrapper).height > TALLEST_WRAPPER) return [];
  const beside = isTicked ? [control.nextElementSibling, control.previousElementSibling] : [];
  const drawings = beside.flatMap((other) => (other && !isControl(other) && invites(other) ? [other] : []));
  const isAlone = unclobbered(wrapper).querySelectorAll("input:not([type=hidden], [aria-hidden=true])").length <= 1;
  const isUsed = control.checkVisibility({ visibilityProperty: true });
  return isAlone ? [...drawings, ...(isUsed || invites(wrapper) ? [wrapper] : [])] : drawings.slice(0, 1);
}

/**
 * Scrolls a point of a node to the middle of the widest stretch that no bar covers, in each scroller around it.
 * @param {Node} node
 * @param {() => { x: number, y: number }} pointNow
 */
function scrollClear(node, pointNow) {
  const around = elementsAround(node);
  for (const scroller of [...around.filter((above) => above !== node && scrollsItself(above)), pageScroller()]) {
    const isPage = scroller === pageScroller();
    const corner = isPage ? { x: 0, y: 0 } : pointAt(scroller, { x: 0, y: 0 });
    const view = new DOMRect(corner.x, corner.y, unclobbered(scroller).clientWidth, unclobbered(scroller).clientHeight);
    const isFree = (/** @type {number} */ x, /** @type {number} */ y) => {
      const hit = elementAt(x, y);
      const apart = hit ? elementsAround(hit).filter((above) => !around.includes(above)) : [];
      const isBar = (/** @type {Element} */ above) => /fixed|sticky/.test(getComputedStyle(above).position);
      return hit !== null && (isPage || flatPath(hit).includes(scroller)) && !apart.some(isBar);
    };
    const { x, y } = pointNow();
    const isInView = x > view.left && x < view.right;
    const column = isInView ? x : view.left + view.width / 2;
    const freeY = middleOfFree(view.top, view.bottom, (at) => isFree(column, at));
    const row = freeY ?? Math.min(Math.max(y, view.top + 1), view.bottom - 1);
    const freeX = isInView && freeY !== null ? x : middleOfFree(view.left, view.right, (at) => isFree(at, row));
    const middle = { x: view.left + view.width / 2, y: view.top + view.height / 2 };
    unclobbered(scroller).scrollBy({
      left: x - (freeX ?? middle.x),
      top: y - (freeY ?? middle.y),
      behavior: "instant",
    });
  }
}

/** @type {(from: number, to: number, isFree: (at: number) => boolean) => number | null} */
function middleOfFree(from, to, isFree) {
  const step = Math.max(4, (to - from) / 200);
  let [best, length, start] = [/** @type {number | null} */ (null), -1, from];
  for (let at = from + 1; at < to; at += step) {
    if (!isFree(at)) start = at + step;
    else if (at - start > length) [best, length] = [(start + at) / 2, at - start];
  }
  return best;
}

/**
 * The point of the viewport at a position from the top left of a node's padding box.
 * @param {Node} node
 * @param {{ x: number, y: number }} position
 */
function pointAt(node, position) {
  const { left, top } = boxOf(node);
  const { clientLeft, clientTop } = node instanceof Element ? unclobbered(node) : { clientLeft: 0, clientTop: 0 };
  return { x: left + clientLeft + position.x, y: top + clientTop + position.y };
}
