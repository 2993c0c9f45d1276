// Sets other extensions' frames aside: the browser refuses the debugger in a tab that holds one. This is a content
// script of its own, not a part of the probe, because it goes into every frame of such a tab.
//
// A frame stays in its place with its `src`, and an empty `srcdoc` over it. Taking that off loads the frame again.
if (!Object.hasOwn(globalThis, "tabhandShield")) {
  /** Without a word from the worker for this long, everything is put back. */
  const LEASE_MS = 15_000;
  const MUTE_MS = 3000;

  /** @type {Map<HTMLIFrameElement, { sandbox: string | null, display: string, priority: string }>} */
  const aside = new Map();
  let lease = 0;
  let muting = new AbortController();

  /** @type {(root: Document | ShadowRoot) => HTMLIFrameElement[]} */
  const framesIn = (root) => {
    const walker = Document.prototype.createTreeWalker.call(document, root, NodeFilter.SHOW_ELEMENT);
    const found = [];
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node instanceof HTMLIFrameElement) found.push(node);
      const shadow = node instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(node);
      if (shadow) found.push(...framesIn(shadow));
    }
    return found;
  };

  // The debugger loads `frame_focus.js`, which it can only while no such frame is there. Without that, nobody has seen
  // where the focus was.
  const isUnwatched = !Object.hasOwn(globalThis, "tabhandFocusedFrames") && navigator.userActivation.hasBeenActive;
  let unwatched = new WeakSet(isUnwatched ? framesIn(document) : []);

  /**
   * Changes a frame while it is out of the page. In it, each change would add a step to the tab's history.
   * @type {(frame: HTMLIFrameElement, change: () => void) => void}
   */
  const reinsert = (frame, change) => {
    const place = new Text();
    frame.replaceWith(place);
    change();
    place.replaceWith(frame);
  };

  const restore = () => {
    clearTimeout(lease);
    for (const [frame, { sandbox, display, priority }] of aside) {
      if (sandbox === null) frame.removeAttribute("sandbox");
      else frame.setAttribute("sandbox", sandbox);
      // Its owner may have hidden or shown it meanwhile.
      if (frame.style.getPropertyPriority("display")) frame.style.setProperty("display", display, priority);
      reinsert(frame, () => frame.removeAttribute("srcdoc"));
    }
    aside.clear();
  };

  const renew = () => {
    clearTimeout(lease);
    lease = setTimeout(restore, LEASE_MS);
  };

  // Attaching gives a tab that is not in front the focus, to which a password manager answers with a new menu.
  const mute = () => {
    muting.abort();
    muting = new AbortController();
    const signal = AbortSignal.any([muting.signal, AbortSignal.timeout(MUTE_MS)]);
    for (const type of ["focus", "focusin"]) {
      addEventListener(type, (event) => event.stopImmediatePropagation(), { capture: true, signal });
    }
  };

  /**
   * Gives the number of frames that were not aside yet, and whether one that may hold typed text was spared.
   * @type {(takesAll: boolean, callBegan: number) => { count: number, spared: boolean }}
   */
  const setAside = (takesAll, callBegan) => {
    const foreign = framesIn(document).filter(
      (frame) => frame.src.startsWith("chrome-extension:") && !frame.hasAttribute("srcdoc"),
    );
    /** @type {WeakSet<Element>} */
    const focused = Reflect.get(globalThis, "tabhandFocusedFrames")();
    // The agent's own call has loaded this document.
    if (performance.timeOrigin >= callBegan) unwatched = new WeakSet();
    if (!takesAll && foreign.some((frame) => focused.has(frame) || unwatched.has(frame)))
      return { count: 0, spared: true };
    mute();
    renew();
    const before = aside.size;
    for (const frame of foreign) {
      for (const frames of [focused, unwatched]) frames.delete(frame);
      const [display, priority] = [frame.style.display, frame.style.getPropertyPriority("display")];
      if (!aside.has(frame)) aside.set(frame, { sandbox: frame.getAttribute("sandbox"), display, priority });
      // Otherwise the blank document would be the page's, which could read what the owner posts to its frame.
      frame.setAttribute("sandbox", "");
      reinsert(frame, () => frame.setAttribute("srcdoc", ""));
      frame.style.setProperty("display", "none", "important");
    }
    return { count: aside.size - before, spared: false };
  };

  Reflect.set(globalThis, "tabhandShield", { setAside, renew, restore, unmute: () => muting.abort() });
}
