// Ticks and boxes that a page draws, in place of a state that its markup could have declared.
/* global doc, elementsAround, idOf, unclobbered -- dom.js */
/* global FLAG -- facts.js */
/* global listening -- listeners.js */
/* global isExposed -- visibility.js */

const LARGEST_ICON = 48;
const TRANSPARENT = /^(none|rgba\(.*, 0\))$/;
/** An icon's name, after at most its library's: `check`, `fa-check`, `CheckCircleIcon`, but not `fa-calendar-check`. */
const TICK_NAME = /(^|[\s#/])([a-z]+[-_])?(check(mark)?\d?|tick|done)([-_]?(circle|fill|lg|icon))*($|[\s.])/i;

/** Whether each outline that has been measured is a tick, by its points. */
const outlines = /** @type {Map<string, boolean>} */ (new Map());

/** @param {Element | undefined} element */
function groundOf(element) {
  const around = element ? elementsAround(element).slice(0, 8) : [];
  const colours = around.map((above) => getComputedStyle(above).backgroundColor);
  return colours.find((colour) => !TRANSPARENT.test(colour)) ?? "rgb(255, 255, 255)";
}

/** @type {(colour: string, on: Element) => boolean} */
const standsOut = (colour, on) => !TRANSPARENT.test(colour) && colour !== groundOf(on);

/**
 * A tick starts half way up on the left, is lowest before the middle, and ends at the top right.
 * @param {SVGGeometryElement} shape
 */
function hasTickOutline(shape) {
  const length = shape.getTotalLength();
  if (!length) return false;
  const points = Array.from({ length: 33 }, (_, step) => shape.getPointAtLength((length * step) / 32));
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const parts = points.map(({ x, y }) => ({ x: (x - left) / (right - left), y: (y - top) / (bottom - top) }));
  const isOnStroke = (/** @type {Point} */ { x, y }) =>
    Math.abs(y - (x < 0.33 ? 0.5 + 1.5 * x : 1 - (x - 0.33) / 0.67)) < 0.36;
  return parts.every(isOnStroke) && parts.some(({ x, y }) => x < 0.1 && y < 0.75) && right - left >= bottom - top;
}

/** @param {Element} icon */
function hasTickName(icon) {
  const names = ["class", "data-icon", "data-testid", "src"].map((name) => icon.getAttribute(name));
  return TICK_NAME.test([...names, icon.querySelector("use")?.href.baseVal].join(" "));
}

/**
 * Whether an `svg` or an `img` shows a tick.
 * @param {Element} icon
 */
function isTickIcon(icon) {
  const { width, height } = icon.getBoundingClientRect();
  if (Math.min(width, height) < 4 || Math.max(width, height) > LARGEST_ICON) return false;
  const symbol = doc.getElementById(icon.querySelector("use")?.href.baseVal.slice(1) ?? "");
  const [shape, other] = (symbol ?? icon).querySelectorAll("path, polyline, polygon, line");
  const points = shape && !other && (shape.getAttribute("d") ?? shape.getAttribute("points"));
  if (points && shape instanceof SVGGeometryElement && !outlines.has(points) && outlines.size < 2000)
    outlines.set(points, hasTickOutline(shape));
  if (!(points && outlines.get(points)) && !hasTickName(icon)) return false;
  const painted = (!symbol && shape) || icon;
  const { stroke, fill, strokeDashoffset } = getComputedStyle(painted);
  const isPainted = icon.localName === "img" || [stroke, fill].some((colour) => standsOut(colour, icon));
  const isShown = painted.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return isShown && isPainted && !(parseFloat(strokeDashoffset) > 1);
}

/**
 * Whether a pseudo-element shows a tick: as two sides of a turned box, or as a glyph of an icon font.
 * @type {(element: Element, style: CSSStyleDeclaration) => boolean}
 */
function isDrawnTick(element, style) {
  const isShown = () => unclobbered(element).checkVisibility({ opacityProperty: true, visibilityProperty: true });
  if (style.content !== '""')
    return /^"\p{Co}"$/u.test(style.content) && hasTickName(element) && standsOut(style.color, element) && isShown();
  const { a, b } = new DOMMatrix(style.transform.startsWith("matrix") ? style.transform : undefined);
  if (!(Math.abs(a) > 0.3 && Math.abs(b) > 0.3) && !/^-?4\ddeg$/.test(style.rotate)) return false;
  const [left, right, top, bottom] = ["left", "right", "top", "bottom"].map(
    (side) => parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0,
  );
  // A chevron is made alike, from a square.
  const isOblong = Math.abs(parseFloat(style.width) - parseFloat(style.height)) >= 2;
  return left !== right && top !== bottom && isOblong && standsOut(style.borderBottomColor, element) && isShown();
}

/**
 * For an empty square with a border, whether it is filled. Null for anything else.
 * @type {(element: Element, style: CSSStyleDeclaration, box: DOMRect) => boolean | null}
 */
function fillingOf(element, style, { width, height }) {
  if (width < 12 || width > LARGEST_ICON || Math.abs(width - height) > 2) return null;
  if (!(parseFloat(style.borderTopWidth) > 0) || style.borderTopColor !== style.borderLeftColor) return null;
  const { backgroundColor: colour, backgroundImage } = style;
  const isBlank =
    TRANSPARENT.test(colour) || [groundOf(undefined), groundOf(elementsAround(element)[1])].includes(colour);
  return backgroundImage !== "none" || !isBlank;
}

/**
 * The targets at the two ends of a line in a drawing, such as a wire between two ports.
 * @param {SVGGeometryElement} line
 */
function endsOf(line) {
  const matrix = line.getScreenCTM() ?? undefined;
  return [0, line.getTotalLength()].flatMap((length) => {
    const { x, y } = DOMPoint.fromPoint(line.getPointAtLength(length)).matrixTransform(matrix);
    const isOther = (/** @type {Element} */ hit) => hit.localName !== line.localName && !hit.contains(line);
    const isTarget = (/** @type {Element} */ hit) => listening.has(hit) || listening.has(hit.parentNode ?? hit);
    const end = doc
      .elementsFromPoint(x, y)
      .find((hit) => isOther(hit) && isTarget(hit) && !hit.parentNode?.contains(line));
    return end ? [idOf(end)] : [];
  });
}

/**
 * Adds what the eye sees and the markup does not say.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Fact} fact
 * @param {DOMRect | null} box Given if it is a control or lies in one.
 */
function describeLooks(element, style, fact, box) {
  if (fact.tag === "svg" || fact.tag === "img") {
    if (isTickIcon(element)) fact.flags |= FLAG.tick;
  } else if (element instanceof SVGGeometryElement) {
    // A transparent shape that listens widens the one that is drawn there.
    if (listening.has(element)) fact.flags &= ~FLAG.faint;
    const isLine = /^(path|line|polyline)$/.test(fact.tag) && (style.fill === "none" || fact.tag === "line");
    if (isLine && listening.has(element) && element.getTotalLength() > 0) fact.add("ends", endsOf(element));
  } else if (box && !/^(input|textarea|select|button)$/.test(fact.tag) && !unclobbered(element).firstChild) {
    const filled = fillingOf(element, style, box);
    if (filled !== null) fact.add("filled", filled);
  }
  if (fact.attributes?.["aria-hidden"] === "true" && isExposed(element)) fact.flags |= FLAG.exposed;
}
