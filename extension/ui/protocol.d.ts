// What the extension's pages and the worker say to each other. The worker's side is `extension-wasm/src/pages/`.
//
// A page calls `chrome.runtime.connect({ name: "ui" })`. The worker posts `{ state }` at once and after every change.
// A page posts `{ id, command }`, and gets `{ id, data }` or `{ id, error }`, where `error` is a sentence to show.

export type Level = "look" | "act" | "full";

/** An origin such as `https://shop.example`. */
export type Site = string;

export interface Tab {
  id: number;
  title: string;
  site: Site;
  /** A URL inside the extension. */
  icon: string;
}

export interface HeldTab extends Tab {
  /** Null while the tab is on a site that the grant does not cover. */
  level: Level | null;
  anySite: boolean;
  /** The person pressed Pause. */
  paused: boolean;
}

export interface Agent {
  id: string;
  /** Self-reported. */
  name: string;
  folder: string;
  /** In plain words, such as "click". */
  lastAction: string | null;
  lastAt: number | null;
  tabs: HeldTab[];
}

/** A tab that the person shared before any agent asked. The next agent that needs a tab gets it. */
export interface Offer extends Tab {
  level: Level;
}

export interface Prompt {
  id: number;
  /** `network` is the address of an agent that came over HTTP. */
  agent: { name: string; folder: string; network: string | null };
  /** The same prompt is open in the person's other profiles. */
  inEachProfile: boolean;
  /** The agent's own words, if it gave any. */
  reason: string | null;
  /** What it tried to do, in plain words, such as "take screenshot". */
  action: string;
  /** The level to preselect, and the least that the waiting call needs. */
  level: Level;
  needed: Level;
  /**
   * `pick`: the person chooses among `tabs`. `tab`: more access to the one tab in `tabs`.
   * `navigate`: take the one tab in `tabs` to `site`. `new`: open a new tab on `site`.
   * `frame`: run scripts in a frame from `site`, inside the one tab in `tabs`.
   * `request`: read what that tab sent to `site`, and got back. `confirm`: one deletion of the data of `site`.
   */
  kind: "pick" | "tab" | "navigate" | "new" | "frame" | "request" | "confirm" | "unload";
  /** For `confirm`: what would be deleted, and what comes of that. */
  loss: string | null;
  /** The tabs that can be shared, last used first. May be empty. */
  tabs: Tab[];
  /** The tab to preselect. */
  tab: number | null;
  site: Site | null;
  /** What the agent looked for, and whether any tab fits it. */
  match: { text: string; found: boolean } | null;
}

/** An agent waits for the person to do something in a tab (`wait`), or to point at an element (`pick`). */
export interface Handover {
  id: number;
  kind: "wait" | "pick";
  agent: string;
  reason: string;
  tab: number;
  site: Site;
}

export interface SiteRule {
  site: Site;
  level: Level;
  /** Milliseconds since the epoch, or null for never. */
  expires: number | null;
}

export interface Host {
  /** `connected`, `connecting`, or the code of a fault in `protocol/src/diagnosis.rs`. */
  status: string;
  /** What was seen, such as the browser's own words. */
  detail: string;
  fault: { problem: string; command: string | null; advice: string } | null;
}

export interface State {
  version: string;
  host: Host;
  profile: string;
  showTitles: boolean;
  agents: Agent[];
  offers: Offer[];
  prompts: Prompt[];
  handovers: Handover[];
  sites: SiteRule[];
  /** Patterns: an origin, or a host, which includes its subdomains. */
  never: string[];
}

export interface LogEntry {
  at: number;
  agent: string;
  /** Empty if the call reached no tab. */
  site: string;
  action: string;
  /** `ok`, `allowed`, `denied`, or an error code. */
  outcome: string;
}

/** Each command's arguments and answer. It is sent as `{ do: name, ...arguments }`. */
export interface Commands {
  /** `site` is the one that the person was shown. The worker refuses if the tab has left it since. */
  allow: [{ prompt: number; tab: number | null; site: Site; level: Level; anySite: boolean; remember: boolean }, null];
  deny: [{ prompt: number }, null];
  showPrompt: [{ prompt: number }, null];
  share: [{ tab: number; level: Level }, null];
  unshare: [{ tab: number }, null];
  pause: [{ agent: string; tab: number; paused: boolean }, null];
  takeBack: [{ agent: string; tab: number }, null];
  stopAll: [{}, null];
  showTab: [{ tab: number }, null];
  /** Done for a `wait`; cancel for a `pick`. */
  endHandover: [{ handover: number }, null];
  /** Adds or replaces. `site` is as the person typed it. */
  setSite: [SiteRule, null];
  forgetSite: [{ site: Site }, null];
  addNever: [{ pattern: string }, null];
  removeNever: [{ pattern: string }, null];
  setProfile: [{ name: string }, null];
  setShowTitles: [{ on: boolean }, null];
  /** The settings as the text of a JSON file. */
  exportSettings: [{}, string];
  /** A file's bytes in Base64; the worker decodes them. Merges, and answers with a sentence on what it took. */
  importSettings: [{ text: string }, string];
  /** Newest first, at most 5,000. */
  readLog: [{}, LogEntry[]];
  clearLog: [{}, null];
  /** Tries the native host again at once. */
  reconnect: [{}, null];
}
