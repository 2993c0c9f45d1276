// Behaves as password managers do: a menu of its own in a closed shadow root, under the field that has the focus.
/* global chrome */
const MENU = chrome.runtime.getURL("menu.html");
const { dataset } = document.documentElement;

function show(place, isHidden) {
  const [host, frame] = [document.createElement("div"), document.createElement("iframe")];
  frame.style.cssText = `position: fixed; width: 150px; height: 60px; border: 0; ${place}`;
  if (!isHidden) frame.src = MENU;
  host.attachShadow({ mode: "closed" }).append(frame);
  document.body.append(host);
  if (isHidden) frame.contentWindow.location = MENU;
  return host;
}

let menu = null;
for (const field of document.querySelectorAll("input[autocomplete]")) {
  field.addEventListener("focus", () => {
    const box = field.getBoundingClientRect();
    menu?.remove();
    menu = show(`left: ${box.left}px; top: ${box.bottom}px`);
  });
}

// The page says which kind of frame it gets as it loads: one that names its address, or one that does not.
const atLoad = document.querySelector("[data-frame]")?.dataset.frame;
if (atLoad) show("left: 400px; top: 0", atLoad === "nameless");

addEventListener("message", ({ origin, data }) => {
  if (!MENU.startsWith(origin)) return;
  if (data === "ready") dataset.menus = Number(dataset.menus ?? 0) + 1;
  if (data === "fill") document.querySelector("[type=password]").value = "from the vault";
});
