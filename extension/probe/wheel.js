// Stands in for the mouse wheel, for boxes that a script scrolls.
/* global boxOf, elementAt, elementOf, flatPath, nextFrame -- dom.js */

/** The most turns on the way to a box's end, and the distance of each. */
const MOST_TURNS = 100;
const FAR = 100_000;

/**
 * The part of an element that is in the viewport.
 * @param {Element} element
 */
function seenBox(element) {
  const box = boxOf(element);
  const [left, top] = [Math.max(0, box.left), Math.max(0, box.top)];
  const [right, bottom] = [Math.min(innerWidth, box.right), Math.min(innerHeight, box.bottom)];
  return new DOMRect(left, top, Math.max(0, right - left), Math.max(0, bottom - top));
}

/**
 * True if the page took it.
 * @type {(target: Element, deltaX: number, deltaY: number) => boolean}
 */
function sendWheel(target, deltaX, deltaY) {
  const { x, y, width, height } = seenBox(target);
  const at = { clientX: x + width / 2, clientY: y + height / 2, view: window };
  // The older properties, in which a notch of 100 px counts 120.
  const notches = { wheelDeltaX: Math.round(-1.2 * deltaX), wheelDeltaY: Math.round(-1.2 * deltaY) };
  const init = { ...at, ...notches, deltaX, deltaY, bubbles: true, cancelable: true, composed: true };
  return !target.dispatchEvent(new WheelEvent("wheel", init));
}

/**
 * Turns the wheel over the middle of a box: once, or with `toEnd` until nothing moves.
 * @param {{ id: number, direction: string, amount: number | null, toEnd: boolean }} request
 */
async function turnWheel({ id, direction, amount, toEnd }) {
  const box = elementOf(id);
  const across = direction === "left" || direction === "right";
  const distance = toEnd ? FAR : (amount ?? 0.85 * seenBox(box)[across ? "width" : "height"]);
  const delta = direction === "up" || direction === "left" ? -distance : distance;
  const hitAt = (/** @type {number} */ share) => {
    const seen = seenBox(box);
    const hit = elementAt(seen.x + seen.width / 2, seen.y + seen.height * share);
    return hit && flatPath(hit).includes(box) ? hit : box;
  };
  const view = () =>
    [0.1, 0.5, 0.9]
      .map(hitAt)
      .map((hit) => [boxOf(hit).x, boxOf(hit).y, hit.textContent.slice(0, 200)])
      .join();
  for (let turns = 0; turns < MOST_TURNS; turns++) {
    const [before, hit] = [view(), hitAt(0.5)];
    // Over these the wheel would change a value.
    const target = hit.closest("input, select, [role=slider], [role=spinbutton]") ? box : hit;
    const isTaken = sendWheel(target, across ? delta : 0, across ? 0 : delta);
    for (let frames = isTaken ? 10 : 2; frames > 0 && view() === before; frames--) await nextFrame();
    // What a canvas shows cannot be compared.
    if (view() === before) return { moved: turns > 0 || (isTaken && hit instanceof HTMLCanvasElement), isTaken };
    if (!toEnd) return { moved: true };
  }
  return { moved: true, isCutShort: true };
}
