// Notes which frames have had the focus. `shield.js` asks before it unloads one, as it may hold what the person typed.
if (!Object.hasOwn(globalThis, "tabhandFocusedFrames")) {
  const LOOK_MS = 300;
  /** @type {WeakSet<Element>} */
  const frames = new WeakSet();
  let timer = 0;

  const look = () => {
    clearTimeout(timer);
    let focused = Reflect.get(Document.prototype, "activeElement", document);
    for (
      let inner;
      focused instanceof HTMLElement &&
      (inner = globalThis.chrome?.dom?.openOrClosedShadowRoot(focused)?.activeElement);
    )
      focused = inner;
    if (!(focused instanceof HTMLIFrameElement)) return;
    frames.add(focused);
    // No event here tells when the focus goes from one frame to another.
    timer = setTimeout(look, LOOK_MS);
  };
  addEventListener(
    "blur",
    (event) => void (event.target === window && (look(), (AbortSignal.timeout(0).onabort = look))),
    { capture: true },
  );
  Reflect.set(globalThis, "tabhandFocusedFrames", () => (look(), frames));
}
