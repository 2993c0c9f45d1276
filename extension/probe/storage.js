// A page's local and session storage, which an isolated world shares with it.

/** @typedef {{ name: string, value: string }} Item */

/**
 * Makes a change, whole or not at all, and gives what the area held before.
 * @param {{ area: "localStorage" | "sessionStorage", change: { clear: boolean, remove: string | null, set: Item[] } }} request
 */
function storageItems({ area, change }) {
  /** @type {Item[] | undefined} */
  let items;
  try {
    const storage = window[area];
    const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "").sort();
    items = names.map((name) => ({ name, value: storage.getItem(name) ?? "" }));
    if (change.clear) storage.clear();
    if (change.remove !== null) storage.removeItem(change.remove);
    for (const { name, value } of change.set) storage.setItem(name, value);
    return { items };
  } catch (error) {
    // The quota was reached after the area had been emptied.
    if (items && change.clear) storageItems({ area, change: { clear: true, remove: null, set: items } });
    return { refusal: String(error) };
  }
}
