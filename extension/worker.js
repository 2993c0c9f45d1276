// Loads the worker, which is Rust. A service worker must add its listeners in its first turn, before any WASM can
// be ready, so events wait here until it is.
import { reloadIfUpgraded } from "./upgrade.js";
import init, { dispatch, start } from "./wasm/tabhand_worker.js";

/** @type {Record<string, { addListener(listener: (...args: any[]) => void): void }>} */
const events = {
  alarm: chrome.alarms.onAlarm,
  command: chrome.commands.onCommand,
  debuggerDetach: chrome.debugger.onDetach,
  debuggerEvent: chrome.debugger.onEvent,
  installed: chrome.runtime.onInstalled,
  menuClicked: chrome.contextMenus.onClicked,
  notificationClicked: chrome.notifications.onClicked,
  notificationButton: chrome.notifications.onButtonClicked,
  pageConnected: chrome.runtime.onConnect,
  startup: chrome.runtime.onStartup,
  tabActivated: chrome.tabs.onActivated,
  tabOpenedByPage: chrome.webNavigation.onCreatedNavigationTarget,
  tabRemoved: chrome.tabs.onRemoved,
  tabUpdated: chrome.tabs.onUpdated,
};

/** @type {[string, unknown[]][] | null} */
let waiting = [];

for (const [name, event] of Object.entries(events)) {
  event.addListener((...args) => {
    if (waiting) waiting.push([name, args]);
    else dispatch(name, args);
  });
}

void reloadIfUpgraded();
void init({ module_or_path: new URL("wasm/tabhand_worker_bg.wasm", import.meta.url) })
  .then(start)
  .then(() => {
    const early = waiting ?? [];
    waiting = null;
    for (const [name, args] of early) dispatch(name, args);
  });
