// Waiting and timing.
import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `look` gives something truthy. It may throw meanwhile, as a page does while it navigates. */
export async function until(what, look, ms = 60_000) {
  let cause;
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(20)) {
    try {
      const found = await look();
      if (found) return found;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`gave up waiting for ${what}`, { cause });
}

export async function timed(work) {
  const began = performance.now();
  const value = await work();
  return { ms: performance.now() - began, value };
}

/** The median, and the 95th percentile by nearest rank: under 20 samples, the slowest. */
export function summary(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return {
    median: (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2,
    p95: sorted[Math.ceil(sorted.length * 0.95) - 1],
    samples,
  };
}
