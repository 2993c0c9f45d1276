// The state of the link to the `tabhand` program, and how to mend it.

/** @import { Host } from "./protocol.js" */
import { send } from "./connection.js";
import { fill, find, onPress, setText } from "./view.js";

const INSTALL = "tabhand install";

/** @type {Record<Exclude<Host["status"], "connected" | "connecting">, { problem: string, advice: string }>} */
const FAULTS = {
  missing: {
    problem: "This browser cannot find the Tabhand program.",
    advice: "Run this in a terminal to register it, then try again.",
  },
  forbidden: {
    problem: "The Tabhand program is set up for another copy of this extension.",
    advice: "Run this in a terminal, then try again. If that fails, load the extension from the folder it names.",
  },
  exited: {
    problem: "The Tabhand program started, then stopped.",
    advice: "It may have been moved. Run this in a terminal, then try again. “tabhand doctor” checks each link.",
  },
  outdated: {
    problem: "The Tabhand program and this extension are of different releases.",
    advice: "Run this in a terminal, reload Tabhand on the browser’s extensions page, then try again.",
  },
};

/**
 * Fills the page's `#status` tag and its `#mend` section.
 * @param {Host} host
 */
export function showHost({ status, detail }) {
  // The worker retries by itself, and the advice must not vanish under the reader each time that it does.
  if (status === "connecting" && !find("#mend").hidden) return;
  const fault = status === "connected" || status === "connecting" ? null : FAULTS[status];
  const tag = find("#status");
  setText(tag, fault ? "Not connected" : status === "connected" ? "Connected" : "Connecting…");
  tag.classList.toggle("good", status === "connected");
  tag.classList.toggle("warn", fault !== null);

  const mend = find("#mend");
  mend.hidden = !fault;
  if (!fault) return setText(find(".tried", mend), "");
  fill(mend, { h2: fault.problem, ".advice": fault.advice, code: INSTALL, ".detail": detail });
  onPress(find("button", mend), async () => {
    await send("reconnect", {});
    setText(find(".tried", mend), `Tried at ${new Date().toLocaleTimeString()}.`);
  });
}
