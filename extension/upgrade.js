// Notices that `tabhand install` has put another build into the extension's folder.
//
// The browser keeps its own copy of the worker's scripts, even across restarts, but reads every other file anew. So
// this cannot be Rust: a newer WASM file may not even load beside the older scripts.
import { BUILD } from "./build.js";

/** Reloading keeps the extension's storage, and so its site rules. */
export async function reloadIfUpgraded() {
  const stamp = await fetch(new URL("build.js", import.meta.url), { cache: "no-store" })
    .then((response) => response.text())
    // With no file there is no newer build to load.
    .catch(() => BUILD);
  if (!stamp.includes(BUILD)) chrome.runtime.reload();
}
