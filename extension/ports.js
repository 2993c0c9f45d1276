// The worker's open ports. They are kept here, so that they can still be closed once the WASM has crashed.

/** @type {Set<chrome.runtime.Port>} */
const open = new Set();

/** @param {chrome.runtime.Port} port */
export function keep(port) {
  open.add(port);
  port.onDisconnect.addListener(() => open.delete(port));
}

/** @param {chrome.runtime.Port} port */
export function close(port) {
  open.delete(port);
  port.disconnect();
}

export function closeAll() {
  for (const port of open) close(port);
}
