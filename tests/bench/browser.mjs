// A throwaway Chromium, and the benchmark's own line into it. That line enables no DevTools domain while anything is timed.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "./wait.mjs";

const FLAGS = [
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--disable-background-networking",
  "--disable-breakpad",
  "--disable-component-update",
  "--disable-dev-shm-usage",
  // Pages of the browser's own that it would otherwise load at each start.
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,OptimizationHints,Translate",
  "--disable-gpu",
  "--disable-sync",
  "--headless",
  "--no-default-browser-check",
  "--no-first-run",
  "--no-proxy-server",
  "--password-store=basic",
  "--remote-debugging-pipe",
  "--remote-debugging-port=0",
  "--window-size=1280,900",
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

export const profileIn = (folder) => join(folder, "profile");

export class Browser extends EventEmitter {
  #lastId = 0;

  static async start(folder, flags) {
    const browser = new Browser(folder, flags);
    const port = await until(
      "the browser's port",
      () => readFileSync(join(profileIn(folder), "DevToolsActivePort"), "utf8").split("\n")[0],
    );
    browser.endpoint = `http://127.0.0.1:${port}`;
    return browser;
  }

  constructor(folder, flags) {
    super();
    const env = { PATH: process.env.PATH, HOME: folder, TMPDIR: folder };
    const args = [...FLAGS, ...flags, `--user-data-dir=${profileIn(folder)}`, "about:blank"];
    this.child = spawn(process.env.CHROME_PATH ?? "chromium", args, {
      env,
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    this.ended = once(this.child, "exit");
    let rest = "";
    this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (rest + text).split("\0");
      rest = messages.pop();
      for (const message of messages.map((json) => JSON.parse(json)))
        this.emit(message.method ?? `reply ${message.id}`, message);
    });
  }

  async send(method, params = {}, sessionId = undefined) {
    const id = ++this.#lastId;
    this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(this, `reply ${id}`, { signal: AbortSignal.timeout(120_000) });
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** The first target that has `part` in its address. */
  async target(part) {
    return (await this.send("Target.getTargets")).targetInfos.find(({ url }) => url.includes(part));
  }

  async tab(part) {
    const { targetId } = await until(part, () => this.target(part));
    return new Tab(this, (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId);
  }

  async close() {
    this.send("Browser.close").catch(() => {});
    const timer = setTimeout(() => this.child.kill("SIGKILL"), 5000);
    await this.ended;
    clearTimeout(timer);
  }
}

let loads = 0;

class Tab {
  constructor(browser, session) {
    this.browser = browser;
    this.session = session;
  }

  send(method, params) {
    return this.browser.send(method, params, this.session);
  }

  async eval(expression) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
      expression,
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(`${expression} threw ${exceptionDetails.exception?.description}`);
    return result.value;
  }

  /** Loads a new document, which no tool has seen, and waits until it has finished its own start-up. */
  async load(url) {
    const fresh = `${url}?load=${++loads}`;
    await this.send("Page.navigate", { url: fresh });
    // A page may rewrite its own address.
    await until(fresh, () =>
      this.eval(
        `performance.getEntriesByType("navigation")[0].name === ${JSON.stringify(fresh)} && document.readyState === "complete"`,
      ),
    );
    await this.eval(
      "document.fonts.ready.then(() => new Promise((done) => requestAnimationFrame(() => requestIdleCallback(() => done()))))",
    );
  }

  /** Where and how to press a button, once it is enabled. */
  async buttonAt(label) {
    const button = `[...document.querySelectorAll("button")].find((button) => button.textContent.trim() === ${JSON.stringify(label)} && !button.disabled)`;
    const box = await until(label, () =>
      this.eval(
        `(button => (button.scrollIntoView({ block: "nearest" }), button.getBoundingClientRect().toJSON()))(${button})`,
      ),
    );
    return { x: box.x + box.width / 2, y: box.y + box.height / 2, button: "left", clickCount: 1 };
  }

  async press(label) {
    const at = await this.buttonAt(label);
    await this.send("Input.dispatchMouseEvent", { type: "mousePressed", ...at });
    // The page may close before it answers.
    this.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...at }).catch(() => {});
  }
}
