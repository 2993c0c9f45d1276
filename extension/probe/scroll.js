// Scrolls the page or a region of it, and measures both.
/* global boxOf, doc, elementAt, elementOf, elementsAround, flatPath, idOf, matchingDeep, nextFrame, nodeOf -- dom.js */
/* global focusedElement, pageScroller, scrollPosition, scrollsItself, unclobbered -- dom.js */
/* global topModal, visibleBoxes -- visibility.js */
/* global drawnEditorOf -- drawn_text.js */
/* global seenBox -- wheel.js */
/* global pointAt, scrollClear, surfacesOf -- surfaces.js */

/**
 * Something that the wheel may move. A script may scroll a box that clips: `overflowing` if it holds more than it shows,
 * else `clipping`.
 * @typedef {{ id: number | null, kind: "native" | "frame" | "overflowing" | "clipping" }} Region
 */

const seenArea = (/** @type {Element} */ element) => seenBox(element).width * seenBox(element).height;

/** The dialog that takes the person's input, native or not. */
function openDialog() {
  const isOnTop = (/** @type {Element} */ dialog) => {
    const { x, y, width, height } = seenBox(dialog);
    return width * height > 0 && flatPath(elementAt(x + width / 2, y + height / 2)).includes(dialog);
  };
  const middle = flatPath(elementAt(innerWidth / 2, innerHeight / 2));
  // One in a shadow tree is found by the focus or the mouse, since a search of all of those is slow.
  const kinds = "[role=dialog], [role=alertdialog], [aria-modal=true]";
  const near = [...flatPath(focusedElement()), ...middle].reverse().filter((node) => node instanceof Element);
  const dialogs = [...doc.querySelectorAll(kinds), ...near.filter((above) => unclobbered(above).matches(kinds))].filter(
    isOnTop,
  );
  return topModal() ?? dialogs.findLast((dialog) => dialog.ariaModal === "true" || middle.includes(dialog)) ?? null;
}

/**
 * @param {Element} element
 * @param {boolean} across
 * @returns {Region["kind"] | null}
 */
function regionKind(element, across) {
  const { localName, clientHeight } = unclobbered(element);
  if (localName === "iframe" || localName === "frame") return "frame";
  if (clientHeight < 20 || element === doc.documentElement || element === pageScroller()) return null;
  const overflow = getComputedStyle(element)[across ? "overflowX" : "overflowY"];
  const overflows = scrollPosition(element)[across ? "maxX" : "maxY"] > 1;
  if (overflow === "auto" || overflow === "scroll") return overflows && scrollsItself(element) ? "native" : null;
  if (clientHeight < 60 || (overflow === "visible" && localName !== "canvas")) return null;
  return overflows && localName !== "canvas" ? "overflowing" : "clipping";
}

/**
 * What the wheel may move over a target, or with none over what the person has before them. The likeliest come first.
 * @param {{ id: number | null, across: boolean }} request
 * @returns {Region[]}
 */
function scrollRegions({ id, across }) {
  const page = pageScroller();
  const root = doc.documentElement ? getComputedStyle(doc.documentElement) : null;
  const viewport = root?.overflowY === "visible" && doc.body ? getComputedStyle(doc.body) : root;
  const isLocked = /hidden|clip/.test(viewport?.[across ? "overflowX" : "overflowY"] ?? "");
  const pageMoves = !isLocked && scrollPosition(page)[across ? "maxX" : "maxY"] > 1;
  const isRegion = (/** @type {Element} */ element) => regionKind(element, across) !== null;
  const rank = (/** @type {Element} */ element) =>
    seenArea(element) / (regionKind(element, across) === "native" ? 1 : 3);
  const largest = (/** @type {Element[]} */ elements) =>
    elements.filter((element) => isRegion(element) && seenArea(element) > 0).sort((a, b) => rank(b) - rank(a));
  /** @type {Element[]} */
  let found;
  const dialog = id === null ? openDialog() : null;
  if (id !== null) {
    const named = elementOf(id);
    const target = drawnEditorOf(named)?.frame ?? named;
    // A grid or list often scrolls in a box inside the element that has the role.
    const inside = Array.prototype.slice.call(unclobbered(target).getElementsByTagName("*"), 0, 30);
    const large = inside.filter((element) => element.clientHeight > unclobbered(target).clientHeight / 2);
    const own = [target, ...large];
    const isNative = (/** @type {Element} */ element) => regionKind(element, across) === "native";
    found = [...own.filter(isNative), ...own, ...elementsAround(target).slice(1), page];
  } else if (dialog) {
    const inside = matchingDeep("*").filter((element) => isRegion(element) && flatPath(element).includes(dialog));
    found = [...largest(inside).slice(0, 3), ...elementsAround(dialog).slice(1), page];
  } else {
    const middle = elementAt(innerWidth / 2, innerHeight / 2);
    // A page that scrolls by little is an app's shell, in which the large region under the mouse is meant.
    const isShell = !pageMoves || scrollPosition(page)[across ? "maxX" : "maxY"] < innerHeight / 3;
    const isFixed = (/** @type {Element} */ element) =>
      elementsAround(element).some((above) => getComputedStyle(above).position === "fixed");
    const under = (middle ? elementsAround(middle) : []).filter(
      (above) => seenArea(above) > (innerWidth * innerHeight) / 4 && (isShell || isFixed(above)),
    );
    found = [...under, page, ...(pageMoves ? [] : largest(matchingDeep("*")).slice(0, 3))];
  }
  return [...new Set(found)].flatMap((element) => {
    const kind = element === page ? (pageMoves ? "native" : null) : regionKind(element, across);
    return kind ? [{ id: element === page ? null : idOf(element), kind }] : [];
  });
}

/**
 * Scrolls a region, or the page. False if it did not move.
 * @param {object} request
 * @param {number | null} request.id
 * @param {"up" | "down" | "left" | "right"} request.direction
 * @param {number | null} request.amount
 * @param {"top" | "bottom" | "element" | null} request.to With `element`, `id` is what to bring into view.
 */
function scrollRegion({ id, direction, amount, to }) {
  const across = to === null && (direction === "left" || direction === "right");
  const element = id === null ? pageScroller() : elementOf(id);
  const region = unclobbered(element);
  const where = () => [region.scrollLeft, region.scrollTop, to === "element" ? boxOf(element).y : 0].join();
  const before = where();

  const distance =
    (amount ?? 0.85 * (across ? region.clientWidth : region.clientHeight)) *
    (direction === "up" || direction === "left" ? -1 : 1);
  if (to === "element") region.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  else if (to !== null) region.scrollBy({ top: region.scrollHeight * (to === "top" ? -1 : 1), behavior: "instant" });
  else region.scrollBy({ [across ? "left" : "top"]: distance, behavior: "instant" });
  return where() !== before;
}

/**
 * The large regions and frames in the page or in an element, and that element itself, whose content a picture may lack.
 * @param {{ id: number | null }} request
 * @returns {Region[]}
 */
function innerRegions({ id }) {
  const within = id === null ? null : elementOf(id);
  const area = (/** @type {Element} */ element) => boxOf(element).width * boxOf(element).height;
  const least = (within ? area(within) : innerWidth * innerHeight) / 8;
  const regions = matchingDeep("*").filter(
    (element) =>
      [false, true].some((across) => /native|frame/.test(regionKind(element, across) ?? "")) &&
      area(element) >= least &&
      visibleBoxes(element).length > 0 &&
      (!within || flatPath(element).includes(within)),
  );
  const largest = regions.sort((a, b) => area(b) - area(a)).slice(0, 3);
  return largest.map((region) => ({
    id: idOf(region),
    kind: regionKind(region, false) === "frame" ? "frame" : "native",
  }));
}

/** @param {{ id: number | null }} request */
function scrollOf({ id }) {
  return scrollPosition(id === null ? pageScroller() : elementOf(id));
}

function viewport() {
  const { scrollWidth, scrollHeight } = unclobbered(pageScroller());
  return {
    width: innerWidth,
    height: innerHeight,
    x: scrollX,
    y: scrollY,
    pageWidth: scrollWidth,
    pageHeight: scrollHeight,
    ratio: devicePixelRatio,
  };
}

/**
 * The corners of a node's box, after bringing it into view. None if it is not rendered.
 * @param {{ id: number, position: Point | null }} request With a position, only that point.
 */
async function cornersInView({ id, position }) {
  const node = surfacesOf(nodeOf(id)).find((surface) => visibleBoxes(surface).length > 0);
  if (!node) return [];
  if (position) {
    scrollClear(node, () => pointAt(node, position));
    return nextFrame().then(() => [pointAt(node, position)]);
  }
  unclobbered(elementsAround(node)[0] ?? elementOf(id)).scrollIntoView({
    block: "nearest",
    inline: "nearest",
    behavior: "instant",
  });
  await nextFrame();
  const { left, top, right, bottom } = boxOf(node);
  return [left, right].flatMap((x) => [top, bottom].map((y) => ({ x, y })));
}
