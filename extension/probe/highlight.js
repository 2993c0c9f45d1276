// Outlines that show the person an element. They follow it, and take no clicks.
/* global boxOf, doc, nodesById, unclobbered -- dom.js */

/** @type {{ agent: string, id: number, outline: HTMLElement }[]} */
let highlights = [];
let following = 0;

/** @param {string} style */
function makeOutline(style) {
  const outline = doc.createElement("div");
  // Set through the CSSOM, which a Content-Security-Policy allows.
  outline.style.cssText = `all: initial; z-index: 2147483647; box-sizing: border-box; border: 2px solid #2563eb;
    border-radius: 3px; background: #2563eb22; ${style}`;
  outline.style.setProperty("position", "fixed", "important");
  outline.style.setProperty("pointer-events", "none", "important");
  outline.ariaHidden = "true";
  unclobbered(doc.documentElement).append(outline);
  return outline;
}

/**
 * @param {HTMLElement} outline
 * @param {Node | null | undefined} node
 */
function placeOutline(outline, node) {
  const { x, y, width, height } = node && unclobbered(node).isConnected ? boxOf(node) : new DOMRect();
  Object.assign(outline.style, {
    display: width || height ? "block" : "none",
    left: `${x}px`,
    top: `${y}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
}

function followHighlights() {
  cancelAnimationFrame(following);
  for (const { id, outline } of highlights) placeOutline(outline, nodesById.get(id)?.deref());
  if (highlights.length > 0) following = requestAnimationFrame(followHighlights);
}

/** @param {{ agent: string, id: number, style: string }} request */
function highlight({ agent, id, style }) {
  hideHighlights({ agent, id });
  const outline = makeOutline(style);
  // The top layer, so that it also shows over a modal dialog.
  outline.popover = "manual";
  outline.showPopover();
  highlights.push({ agent, id, outline });
  followHighlights();
}

/** @param {{ agent: string, id: number | null }} request */
function hideHighlights({ agent, id }) {
  const hidden = highlights.filter((one) => one.agent === agent && (id === null || one.id === id));
  for (const { outline } of hidden) outline.remove();
  highlights = highlights.filter((one) => !hidden.includes(one));
  return hidden.length;
}
