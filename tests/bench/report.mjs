// Turns a run's results into the tables of docs/performance.md, and judges them against the targets.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chart } from "./chart.mjs";
import { CONTENDERS } from "./contenders.mjs";

const DOCS = join(import.meta.dirname, "../../docs");
const AT_DEFAULTS = ["playwright", "devtools", "agent-browser"];
const REPLY_BUDGET = 24_000;

const number = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 20 ? 1 : 0 });
const time = ({ median, p95 }) => `${number(median)} (${number(p95)})`;
const size = ({ characters, tokens }) => `${number(characters)} / ${number(tokens)}`;
const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

/** Each kind of work, with every contender's figures for it. Those that did not run have none. */
function works({ rows }) {
  const part = (row, kind) =>
    Object.fromEntries(Object.entries(rows[row] ?? {}).map(([id, figures]) => [id, kind ? figures[kind] : figures]));
  return {
    click: { title: "Click, and see its effect", of: part("click") },
    shop: { title: "Shop task, 15 steps", of: part("shop") },
    vec: { title: "Vec page, default snapshot", of: part("vec", "usual") },
    vecWhole: { title: "Vec page, whole", of: part("vec", "whole") },
    book: { title: "Rust book, default snapshot", of: part("book", "usual") },
    bookWhole: { title: "Rust book, whole", of: part("book", "whole") },
    start: { title: "Start to tools/list", of: part("start") },
    memory: { title: "Memory", of: part("memory") },
    memoryAfter: { title: "Memory after the large pages", of: part("memory-after") },
  };
}

const timedWorks = (all) =>
  Object.values(all).filter(({ of }) => Object.values(of).some((figures) => "median" in figures));

/** One row for each `[title, work, wording]`, and a column for each contender. */
function comparison(corner, ids, rows) {
  const measured = rows.filter(([, { of }]) => Object.keys(of).length > 0);
  const cells = ([title, { of }, word]) => [title, ...ids.map((id) => (of[id] ? word(of[id]) : ""))];
  return measured.length > 0 && table([corner, ...ids.map((id) => CONTENDERS[id].name)], measured.map(cells));
}

function targets(all) {
  const least = ({ of }, key, ids) => Math.min(...ids.map((id) => of[id]?.[key]));
  const faster = (work, wanted, ids, whom) => {
    const ratio = least(work, "median", ids) / work.of.tabhand?.median;
    return [work.title, `${wanted}× as fast as ${whom}`, ratio, `${ratio.toFixed(1)}×`, ratio >= wanted];
  };
  const fastest = (work, wanted) => faster(work, wanted, AT_DEFAULTS, "the fastest");
  const share = (work, key, wanted, ids, words) => {
    const ratio = work.of.tabhand?.[key] / least(work, key, ids);
    return [work.title, words, ratio, `${(ratio * 100).toFixed(1)}%`, ratio <= wanted];
  };
  const page = (usual, whole) => {
    const characters = usual.of.tabhand?.characters ?? NaN;
    return [
      fastest(usual, 10),
      [
        usual.title,
        `Within ${number(REPLY_BUDGET)} characters`,
        characters,
        number(characters),
        characters <= REPLY_BUDGET,
      ],
      fastest(whole, 1.5),
      share(whole, "characters", 0.6, ["playwright"], "60% of Playwright's characters"),
    ];
  };
  const rows = [
    faster(all.click, 12, ["playwright"], "Playwright"),
    fastest(all.click, 6),
    fastest(all.shop, 5),
    share(all.shop, "tokens", 1 / 3, AT_DEFAULTS, "A third of the leanest one's tokens"),
    ...page(all.vec, all.vecWhole),
    ...page(all.book, all.bookWhole),
    fastest(all.start, 20),
    share(all.memory, "outside", 1 / 8, ["playwright"], "An eighth of Playwright's, outside the browser"),
  ].filter(([, , value]) => !Number.isNaN(value));
  const cells = ([title, target, , measured, holds]) => [title, target, measured, holds ? "yes" : "**no**"];
  return rows.length > 0 && table(["Work", "Target", "Measured", "Met"], rows.map(cells));
}

function scaling(sizes) {
  const row = (title, kind) => [title, ...Object.values(sizes).map((figures) => time(figures[kind]))];
  const head = ["Elements in the page", ...Object.keys(sizes).map((elements) => number(Number(elements)))];
  return table(head, [
    row("Click, and see its effect", "click"),
    row("A bare click and one frame, with no server", "bare"),
    row("Default snapshot", "usual"),
    row("Whole snapshot", "whole"),
  ]);
}

function unshared({ other, shared }) {
  return table(
    ["Tab", "Debugger attached", "Worlds besides the page's", "Scripts from elsewhere"],
    [
      ["Never shared", other.attached ? "yes" : "no", other.worlds, other.scripts],
      ["Shared", "yes", shared.worlds, shared.scripts],
    ],
  );
}

/** The Markdown for each marked place in the page. */
export function tables(results) {
  const [all, ids] = [works(results), Object.keys(results.versions)];
  const versions = ids.filter((id) => id !== "unsettled").map((id) => `${CONTENDERS[id].name} ${results.versions[id]}`);
  const snapshots = [all.vec, all.vecWhole, all.book, all.bookWhole];
  const atDefaults = ids.filter((id) => id !== "unsettled");
  const parts = {
    setting: `Measured on ${results.machine}, with Chromium ${results.browser} and Node ${results.node}:\n${versions.join(", ")}.`,
    times: comparison(
      "Median (95th percentile), ms",
      ids,
      timedWorks(all).map((work) => [work.title, work, time]),
    ),
    targets: targets(all),
    sizes: comparison("Characters / tokens", atDefaults, [
      ...snapshots.map((work) => [work.title, work, size]),
      [all.shop.title, all.shop, ({ read, tokens }) => size({ characters: [...read.join("")].length, tokens })],
    ]),
    memory: comparison("MB", atDefaults, [
      ["Outside the browser, resident", all.memory, ({ outside }) => number(outside)],
      ["The same after the large pages", all.memoryAfter, ({ outside }) => number(outside)],
      ["The whole browser, proportional", all.memory, ({ browser }) => number(browser)],
      ["Of that, the extension's process", all.memory, ({ extension }) => number(extension)],
      ["The extension's process after the large pages", all.memoryAfter, ({ extension }) => number(extension)],
    ]),
    scaling: results.rows.scaling && scaling(results.rows.scaling.tabhand),
    unshared: results.rows.unshared && unshared(results.rows.unshared.tabhand),
  };
  return Object.fromEntries(Object.entries(parts).filter(([, text]) => text));
}

/** Rewrites what lies between `<!-- name -->` and `<!-- end -->` in the page, and the chart. */
export function publish(results) {
  const [page, parts] = [join(DOCS, "performance.md"), tables(results)];
  const refreshed = readFileSync(page, "utf8").replace(
    /<!-- (\w+) -->\n.*?<!-- end -->/gs,
    (_, name) => `<!-- ${name} -->\n${parts[name]}\n<!-- end -->`,
  );
  writeFileSync(page, refreshed);
  const bars = ({ of }) =>
    Object.entries(of).map(([id, { median }]) => ({
      name: CONTENDERS[id].name,
      value: median,
      label: `${number(median)} ms`,
      isOurs: id === "tabhand",
    }));
  const panels = timedWorks(works(results)).map((work) => ({ title: work.title, bars: bars(work) }));
  writeFileSync(join(DOCS, "images/performance.svg"), chart(panels));
}
