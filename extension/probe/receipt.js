// Tells the worker at once that its input has come, since the page may be gone before it can be asked.
// The worker's `page/input_check.rs` takes this in.
/* global afterDelay, doc -- dom.js */
/* global stopMiddlePaste -- clipboard.js */

/** The longest that input takes to come. The worker may go away without a word. */
const EXPECTING_MS = 30_000;

/** @type {(() => void) | null} */
let stopExpecting = null;

/** @param {{ event: string }} request The event that completes the input. */
function expectInput({ event: type }) {
  stopExpecting?.();
  const [stop, ended] = [new AbortController(), new AbortController()];
  const timer = setTimeout(() => stop.abort(), EXPECTING_MS);
  stopExpecting = () => (stop.abort(), ended.abort(), clearTimeout(timer));
  // Until the worker asks, since a double click has a second release.
  stopMiddlePaste(AbortSignal.any([ended.signal, AbortSignal.timeout(EXPECTING_MS)]));
  const tell = (/** @type {"arrived" | "handled"} */ stage) => Reflect.get(globalThis, "tabhandReceipt")?.(stage);
  const handled = () => (tell("handled"), stop.abort());
  const arrived = (/** @type {Event} */ event) => {
    if (!event.isTrusted || (event instanceof KeyboardEvent && /^(Alt|Control|Meta|Shift)$/.test(event.key))) return;
    tell("arrived");
    // The page's handlers have run by the next task. One that closes its own tab may leave no time for that.
    afterDelay(0, () => stop.signal.aborted || handled());
    addEventListener("beforeunload", handled, { signal: stop.signal });
  };
  // Not on the window, so that it hears nothing which the guard there has stopped.
  doc.addEventListener(type, arrived, { capture: true, passive: true, signal: stop.signal });
}
