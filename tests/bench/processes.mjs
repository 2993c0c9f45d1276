// The processes of one contender, and their memory, from Linux's /proc.
import { readFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    // It has ended, or is another user's.
    return "";
  }
}

/** The fields of `stat` after the program's name, which may hold spaces. */
const stat = (pid) => read(pid, "stat").split(") ").at(-1).split(" ");

/** These processes and all that descend from them. */
export function family(roots) {
  const all = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({ pid: Number(pid), parent: Number(stat(pid)[1]) }));
  const found = new Set(roots);
  for (const known of found) for (const { pid, parent } of all) if (parent === known) found.add(pid);
  return [...found];
}

export const commandOf = (pid) => read(pid, "cmdline");

/** `Rss` counts all that is resident. `Pss` divides each shared page among its users. */
export function megabytes(pids, kind) {
  const kilobytes = (pid) => Number(read(pid, "smaps_rollup").match(new RegExp(`^${kind}: +(\\d+)`, "m"))?.[1] ?? 0);
  return pids.reduce((sum, pid) => sum + kilobytes(pid), 0) / 1024;
}

/** Waits, for up to five seconds, until these processes use almost no processor time. */
export async function idle(pids) {
  const ticks = () =>
    pids.reduce(
      (sum, pid) =>
        sum +
        stat(pid)
          .slice(11, 13)
          .reduce((user, system) => user + Number(system), 0),
      0,
    );
  for (let tries = 0; tries < 50; tries++) {
    const before = ticks();
    await sleep(100);
    if (ticks() - before <= 1) return;
  }
}
