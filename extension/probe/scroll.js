// Scrolls the page or a region of it, and measures both.
/* global boxOf, elementOf, elementsAround, idOf, matchingDeep, nextFrame, nodeOf, pageScroller -- dom.js */
/* global scrollPosition, scrollsItself, unclobbered -- dom.js */
/* global topModal, visibleBoxes -- visibility.js */
/* global surfacesOf -- reach.js */

/**
 * What scrolls when no target is given: the page, or the largest region of an app whose page does not.
 * @param {boolean} across
 */
function mainScroller(across) {
  const range = (/** @type {Element} */ element) => scrollPosition(element)[across ? "maxX" : "maxY"];
  const modal = topModal();
  if (!modal && range(pageScroller()) > 1) return pageScroller();
  const area = (/** @type {Element} */ element) => unclobbered(element).clientWidth * unclobbered(element).clientHeight;
  const candidates = modal ? [modal, ...modal.querySelectorAll("*")] : matchingDeep("*");
  const regions = candidates.filter((element) => range(element) > 1 && scrollsItself(element));
  return regions.sort((a, b) => area(b) - area(a))[0] ?? pageScroller();
}

/**
 * @param {object} request
 * @param {number | null} request.id
 * @param {"up" | "down" | "left" | "right"} request.direction
 * @param {number | null} request.amount
 * @param {"top" | "bottom" | "element" | null} request.to
 */
function scrollRegion({ id, direction, amount, to }) {
  const across = to === null && (direction === "left" || direction === "right");
  const target = id === null ? null : elementOf(id);
  const moves = (/** @type {Element} */ element) =>
    scrollsItself(element) && scrollPosition(element)[across ? "maxX" : "maxY"] > 1;
  const around = target ? elementsAround(target).slice(to === "element" ? 1 : 0) : [];
  // A grid or list often scrolls in a box inside the element that has the role.
  const inside =
    target && to !== "element" ? Array.prototype.slice.call(unclobbered(target).getElementsByTagName("*"), 0, 30) : [];
  const own = [
    ...around.slice(0, 1),
    ...inside.filter((element) => element.clientHeight > (target?.clientHeight ?? 0) / 2),
    ...around,
  ];
  const element = target ? (own.find(moves) ?? pageScroller()) : mainScroller(across);
  const region = unclobbered(element);
  const where = () => [region.scrollLeft, region.scrollTop, target && to === "element" ? boxOf(target).y : 0].join();
  const before = where();

  const distance =
    (amount ?? 0.85 * (across ? region.clientWidth : region.clientHeight)) *
    (direction === "up" || direction === "left" ? -1 : 1);
  if (to === "element" && target)
    unclobbered(target).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  else if (to !== null) region.scrollBy({ top: region.scrollHeight * (to === "top" ? -1 : 1), behavior: "instant" });
  else region.scrollBy({ [across ? "left" : "top"]: distance, behavior: "instant" });
  return { id: element === pageScroller() ? null : idOf(element), moved: where() !== before };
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
 * @param {{ id: number }} request
 */
async function cornersInView({ id }) {
  const node = surfacesOf(nodeOf(id)).find((surface) => visibleBoxes(surface).length > 0);
  if (!node) return [];
  unclobbered(elementsAround(node)[0] ?? elementOf(id)).scrollIntoView({
    block: "nearest",
    inline: "nearest",
    behavior: "instant",
  });
  await nextFrame();
  const { left, top, right, bottom } = boxOf(node);
  return [left, right].flatMap((x) => [top, bottom].map((y) => ({ x, y })));
}
