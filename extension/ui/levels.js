// The consent levels, in the same words on every page.

/** @import { Level } from "./protocol.js" */

/** @type {Record<Level, { name: string, allows: string }>} */
export const LEVELS = {
  look: { name: "Look", allows: "Read the page and its logs, scroll and take screenshots." },
  act: { name: "Act", allows: "Read, click, type, navigate and move files, as you." },
  full: { name: "Full control", allows: "Act, run scripts, and read cookies and sign-in tokens." },
};

/** Lowest first. */
export const LEVEL_ORDER = /** @type {Level[]} */ (Object.keys(LEVELS));

/**
 * The level that a control holds.
 * @param {{ value: string }} control
 */
export function levelOf(control) {
  return LEVEL_ORDER.find((level) => level === control.value) ?? "look";
}

/**
 * Fills a menu with the levels, starting at Act.
 * @param {HTMLSelectElement} menu
 */
export function offerLevels(menu) {
  menu.append(...LEVEL_ORDER.map((level) => new Option(LEVELS[level].name, level, level === "act", level === "act")));
}
