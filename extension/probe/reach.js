// Finds points at which the mouse really hits an element, and watches that it did.
/* global boxOf, capture, doc, elementAt, elementOf, elementsAround, flatParent, flatPath, idOf, nextFrame -- dom.js */
/* global nodeOf, shadowOf, unclobbered -- dom.js */
/* global restingSince, topModal, visibleBoxes -- visibility.js */
/* global isControl, ownParts, ownerOfClick -- controls.js */
/* global pointAt, scrollClear, surfacesOf -- surfaces.js */
/* global expectInput, stopExpecting -- receipt.js */

/** @typedef {{ x: number, y: number }} Point */

/**
 * @typedef {object} Reach
 * @property {"reached" | "hidden" | "inert" | "moving" | "outside" | "covered" | "filled" | "beyond"} state `filled`: only
 *   other controls inside it can be hit. `beyond`: the position is not in its box, whose size is the one point.
 * @property {Point[]} [points]
 * @property {number} [blocker]
 * @property {boolean} [sameWidget] The blocker is a part of the same widget, such as a floating label.
 */

const PRESS_EVENTS = "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu";
const MOVING_PROPERTY = /transform|translate|scale|rotate|left|right|top|bottom|inset|margin|width|height/i;

/**
 * Whose a mouse event at a point is, if it goes to `node` or to something inside it.
 * @param {Node} node
 * @param {Element | null} hit
 * @param {Point} point
 * @returns {ReturnType<typeof ownerOfClick> | null}
 */
function ownerAt(node, hit, { x, y }) {
  const path = hit ? elementsAround(hit) : [];
  for (const surface of surfacesOf(node)) {
    const element = surface instanceof Element ? surface : flatParent(surface);
    if (!element) continue;
    const depth = path.indexOf(element);
    const inner = path.slice(0, Math.max(0, depth)).reverse();
    if (depth >= 0 && surface === node) return ownerOfClick(element, inner);
    // A link in a label does not tick its box.
    if (depth >= 0) return inner.some((below) => below !== node && isControl(below)) ? null : { owner: "own" };
    // Text that is slotted into an element is reported as the shadow host.
    if (hit && flatPath(element).includes(hit) && shadowOf(hit)?.elementsFromPoint(x, y).includes(element))
      return { owner: "own" };
  }
  return null;
}

/**
 * Points to try in the part of a box that is in the viewport, the middle first.
 * @param {DOMRect} box
 * @returns {Point[]}
 */
function pointsIn(box) {
  const [left, top] = [Math.max(0, box.left), Math.max(0, box.top)];
  const [width, height] = [Math.min(innerWidth, box.right) - left, Math.min(innerHeight, box.bottom) - top];
  if (width < 1 || height < 1) return [];
  const steps = (/** @type {number} */ length) => [
    0.5,
    0.25,
    0.75,
    Math.min(0.1, 3 / length),
    1 - Math.min(0.1, 3 / length),
  ];
  return steps(height).flatMap((down) =>
    steps(width).map((across) => ({ x: left + width * across, y: top + height * down })),
  );
}

/**
 * Points all over the node, and then on its own words, which may be all that other controls leave of it.
 * @param {Node} node
 * @param {Node[]} surfaces
 */
function* candidatePoints(node, surfaces) {
  yield* surfaces.flatMap(visibleBoxes).flatMap(pointsIn);
  const texts = node instanceof Element ? ownParts(node).texts.slice(0, 8) : [];
  yield* texts.flatMap(visibleBoxes).flatMap((box) => pointsIn(box).slice(0, 1));
}

/** @param {Node} node */
async function isStill(node) {
  const around = new Set(flatPath(node));
  const moves = (/** @type {Animation} */ { playState, effect }) =>
    playState === "running" &&
    effect instanceof KeyframeEffect &&
    effect.target !== null &&
    effect.pseudoElement === null &&
    around.has(effect.target) &&
    effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVING_PROPERTY.test(property)));
  const animations = doc.getAnimations().filter(moves);
  if (animations.some(({ effect }) => effect?.getComputedTiming().endTime !== Infinity)) return false;
  const now = performance.now();
  // Two frames' time without a move: no need to wait for a third.
  if (now - restingSince(node, boxOf(node), now) > 34 && animations.length === 0) return true;
  // An endless animation may only pulse or spin, which leaves the middle in place. Its clock can run a frame ahead.
  for (let frames = animations.length > 0 ? 3 : 1; frames > 0; frames--) await nextFrame();
  return restingSince(node, boxOf(node), performance.now()) <= now;
}

/**
 * The whole of what covers `node`, such as a banner, rather than the bit of it that the point hit.
 * @param {Node} node
 * @param {Element} hit
 * @returns {Reach}
 */
function coveredBy(node, hit) {
  const around = elementsAround(node);
  const apart = elementsAround(hit).filter((above) => !around.includes(above));
  const floating = apart.filter((above) => /fixed|sticky|absolute/.test(getComputedStyle(above).position));
  const named = apart.find((above) => unclobbered(above).matches("dialog, [role=dialog], [role=alertdialog]"));
  const shared = around.findIndex((above) => flatPath(hit).includes(above));
  const sameWidget =
    shared >= 0 &&
    shared <= 3 &&
    boxOf(hit).height <= 3 * boxOf(node).height + 20 &&
    !floating.some((above) => getComputedStyle(above).position !== "absolute");
  return { state: "covered", blocker: idOf(named ?? floating.at(-1) ?? hit), sameWidget };
}

/**
 * One attempt to find where to click. The worker repeats it, with scrolling, until its deadline.
 * @param {object} request
 * @param {number} request.id
 * @param {ScrollLogicalPosition | "clear" | null} request.scroll `clear` is wherever no bar covers it.
 * @param {boolean} request.several
 * @param {boolean} request.exact Takes no point of another control inside the node.
 * @param {Point | null} request.position Takes only this point of the node.
 * @returns {Promise<Reach>}
 */
async function reach({ id, scroll, several, exact, position }) {
  const node = nodeOf(id);
  const shown = surfacesOf(node).filter((surface) => visibleBoxes(surface).length > 0);
  const last = position ? shown[0] : shown.at(-1);
  if (!last) return { state: "hidden" };
  const { width, height } = boxOf(last);
  if (position && !(position.x >= 0 && position.x <= width && position.y >= 0 && position.y <= height))
    return { state: "beyond", points: [{ x: width, y: height }] };
  if (scroll === "clear" || (scroll && position)) {
    scrollClear(last, () => pointAt(last, position ?? { x: width / 2, y: height / 2 }));
  } else if (scroll) {
    const element = unclobbered(elementsAround(last)[0] ?? elementOf(id));
    element.scrollIntoView({ block: scroll, inline: "nearest", behavior: "instant" });
  }
  if (!(await isStill(last))) return { state: "moving" };

  /** @type {Record<"own" | "proxy" | "other", Point[]>} */
  const found = { own: [], proxy: [], other: [] };
  let [blocker, inner] = /** @type {(Element | undefined)[]} */ ([]);
  for (const point of position ? [pointAt(last, position)] : candidatePoints(node, shown)) {
    const hit = elementAt(point.x, point.y);
    const { owner, control } = ownerAt(node, hit, point) ?? {};
    if (owner) found[owner].push(point);
    inner ??= control;
    // Hitting an ancestor means that the node is clipped there, or lets the mouse through.
    if (!owner && hit && (!blocker || flatPath(node).includes(blocker))) blocker = hit;
    if (owner === "own" && !several) break;
  }
  const points = [found.own, found.proxy, exact ? [] : found.other].find((some) => some.length > 0);
  if (points) return { state: "reached", points };
  if (inner && (!blocker || flatPath(node).includes(blocker))) return { state: "filled", blocker: idOf(inner) };
  const modal = topModal();
  if (modal && !flatPath(node).includes(modal)) return { state: "covered", blocker: idOf(modal), sameWidget: false };
  if (blocker && !flatPath(node).includes(blocker)) return coveredBy(node, blocker);
  const lets = (/** @type {Element} */ above) => unclobbered(above).hasAttribute("inert");
  return {
    state:
      elementsAround(node).some(lets) || getComputedStyle(elementOf(id)).pointerEvents === "none" ? "inert" : "outside",
  };
}

/**
 * Carries points from a frame's viewport to this document's, through whatever transforms the frame has.
 * @param {{ id: number, points: Point[] }} request
 */
function project({ id, points }) {
  const frame = elementOf(id);
  let matrix = new DOMMatrix();
  for (const above of elementsAround(frame)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(above);
    const own = [
      rotate.includes(" ") || rotate === "none" ? "" : `rotate(${rotate})`,
      scale === "none" ? "" : `scale(${scale.split(" ", 2).join()})`,
      transform === "none" ? "" : transform,
    ];
    matrix = new DOMMatrix(own.join(" ").trim()).scale(Number(zoom) || 1).multiply(matrix);
  }
  const style = getComputedStyle(frame);
  const box = frame.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (frame);
  // An affine transform keeps the centre of a box at the centre of its bounds.
  return points.map((point) => {
    const x = point.x + frame.clientLeft + parseFloat(style.paddingLeft) - offsetWidth / 2;
    const y = point.y + frame.clientTop + parseFloat(style.paddingTop) - offsetHeight / 2;
    return {
      x: box.x + box.width / 2 + matrix.a * x + matrix.c * y,
      y: box.y + box.height / 2 + matrix.b * x + matrix.d * y,
    };
  });
}

/**
 * Those of a frame's points that are not covered or clipped in this document.
 * @param {{ id: number, points: Point[], clear: boolean }} request `clear` first scrolls them out from under bars.
 * @returns {Promise<Reach>}
 */
async function reachThrough(request) {
  const frame = elementOf(request.id);
  if (visibleBoxes(frame).length === 0) return { state: "hidden" };
  if (request.clear) scrollClear(frame, () => project(request)[0] ?? boxOf(frame));
  if (!(await isStill(frame))) return { state: "moving" };
  const hits = project(request).map((point) => ({ point, hit: elementAt(point.x, point.y) }));
  const points = hits.filter(({ hit }) => hit === frame).map(({ point }) => point);
  const blocker = hits.find(({ hit }) => hit && !flatPath(frame).includes(hit))?.hit;
  if (points.length > 0) return { state: "reached", points };
  return blocker ? { ...coveredBy(frame, blocker), sameWidget: false } : { state: "outside" };
}

/**
 * @typedef {object} Verdict
 * @property {"arrived" | "blocked" | "slipped" | "nothing"} state `blocked`: it would have hit something else, and
 *   was stopped. `slipped`: the element got the press, but had moved away or been covered by the release.
 * @property {number} [other]
 */

/**
 * Menus, selects and a field's picker open on the press, and they or their backdrop may then take the release.
 * @param {Node} node
 */
function opensOnPress(node) {
  const opener = "select, [role=combobox], [aria-haspopup], [aria-expanded=true]";
  const field =
    "textarea, :read-write, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=image], [type=file])";
  return elementsAround(node)
    .slice(0, 3)
    .some((above, depth) => unclobbered(above).matches(depth === 0 ? `${opener}, ${field}` : opener));
}

/** @type {{ stop: AbortController, verdict: Verdict } | null} */
let sentry = null;

/**
 * Watches the next mouse input. The page can change between the hit test and the event, so a press that is about to
 * go to anything but the node is stopped. In the frames above the node's own, every press is.
 * @param {{ id: number | null, kind: "click" | "press" | "move", exact: boolean }} request `exact` also stops a press
 *   on another control inside the node.
 */
function guard({ id, kind, exact }) {
  takeVerdict();
  const node = id === null ? null : nodeOf(id);
  const own = { stop: new AbortController(), verdict: /** @type {Verdict} */ ({ state: "nothing" }) };
  sentry = own;
  const watch = (/** @type {Event} */ event) => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    const point = { x: event.clientX, y: event.clientY };
    const hit = elementAt(point.x, point.y);
    // The mouse's coming may itself have brought up a control under it.
    const owner = node && (ownerAt(node, hit, point)?.owner ?? (event.composedPath().includes(node) ? "own" : null));
    const arrived = owner !== null && (owner !== "other" || !exact);
    if (own.verdict.state === "nothing" || kind === "move") {
      if (arrived || own.verdict.state === "nothing")
        own.verdict = arrived ? { state: "arrived" } : { state: "blocked", other: idOf(hit ?? doc.documentElement) };
    } else if (event.type === "contextmenu" && own.verdict.state === "arrived") {
      // That is all that a right click is for. The page's menu may open under the mouse before the button is up.
      own.stop.abort();
    } else if (kind === "click" && event.type === "pointerup" && node && own.verdict.state === "arrived") {
      // An element that went away on the press has had its effect. One that moved or was covered loses its click.
      const boxes = unclobbered(node).isConnected ? surfacesOf(node).flatMap(visibleBoxes) : [];
      if (arrived || boxes.length === 0 || opensOnPress(node)) own.stop.abort();
      else own.verdict = { state: "slipped", other: idOf(hit ?? doc.documentElement) };
    }
    if (kind !== "move" && own.verdict.state !== "arrived") {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  const types = kind === "move" ? "pointermove" : PRESS_EVENTS;
  capture(types, own.stop.signal, watch);
  if (node) expectInput({ event: { click: "pointerup", press: "pointerdown", move: "pointermove" }[kind] });
  // If the worker goes away now, the person's own clicks must not be stopped.
  setTimeout(() => own.stop.abort(), 5000);
}

/** @returns {Verdict} */
function takeVerdict() {
  const taken = sentry;
  sentry = null;
  taken?.stop.abort();
  stopExpecting?.();
  return taken?.verdict ?? { state: "nothing" };
}
