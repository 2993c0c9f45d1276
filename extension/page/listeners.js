// Points out to the probe the plain elements that have a mouse listener. Listeners can be seen only from the page's
// own world, through the debugger's `getEventListeners`.
(function (/** @type {string} */ signal, /** @type {(target: EventTarget) => object} */ getEventListeners) {
  const types = ["click", "dblclick", "mousedown", "pointerdown", "contextmenu", "mouseenter", "mouseover", "drop"];
  const plain = "div, span, li, td, tr, p, i, img, svg, canvas, section, article, h1, h2, h3, h4, a:not([href])";
  const candidates = document.querySelectorAll(plain);
  // Each costs a few microseconds, and a snapshot's cost must not follow the page's size.
  for (const element of Array.prototype.slice.call(candidates, 0, 2000)) {
    const listeners = getEventListeners(element);
    // React delegates its listeners, but sets `onclick` on each element that has one.
    if (element.onclick || types.some((type) => type in listeners)) element.dispatchEvent(new Event(signal));
  }
});
