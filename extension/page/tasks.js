// Hands a cause on through timers, frames, promises and requests, and waits for those that will soon be done. The
// worker waits for the requests themselves.
(function (/** @type {Hook} */ hook, /** @type {Causes} */ causes, /** @type {Effects} */ effects) {
  /** The longest chain of timers that is followed, and the same while the page says that it is at work. */
  const [CHAIN_MS, BUSY_CHAIN_MS] = [1100, 3000];
  /** A timer that has set itself again this often is a clock, and so is an interval that is slower than this. */
  const [REPEATS, INTERVAL_MS] = [3, 300];
  /** What a frame and a task count for in a chain, so that a loop of them ends. */
  const [FRAME_MS, TASK_MS] = [30, 4];
  /** What runs this soon after a request has ended is taken to follow from it. */
  const FOLLOWS_MS = 30;
  const { wrap, waits } = hook;

  /** @typedef {{ cause: Cause | null, at: number, ms: number, source: string, wait: Wait }} Timer */
  /** @type {Map<number, Timer>} */
  const timers = new Map();
  /** @type {Map<number, Wait>} */
  const frames = new Map();
  let causedUrls = /** @type {string[]} */ ([]);
  /** @type {Tasks} */
  const tasks = { beacons: [], reading: new Set(), adopt };

  /** @type {(cause: Cause, ms: number, source?: string) => Cause} */
  const after = (cause, ms, source = cause.source) => ({ ...cause, delay: cause.delay + ms, source });
  /** @type {(cause: Cause | null, busy: Busy) => boolean} */
  const isNear = (cause, busy) =>
    cause !== null &&
    (busy === "worded" || busy === "declared"
      ? cause.delay <= BUSY_CHAIN_MS
      : cause.delay <= CHAIN_MS && cause.repeats < REPEATS);
  const end = (/** @type {Wait | undefined} */ wait) => void (wait && waits.delete(wait) && hook.wake());

  /** @type {(what: Wait["what"]) => Wait} */
  const begin = (what) => {
    const until = performance.now() + CHAIN_MS;
    const wait = { what, until: () => until };
    waits.add(wait);
    return wait;
  };

  /** @type {(timer: Timer, cause: Cause) => void} */
  function follow(timer, cause) {
    const repeats = timer.source === cause.source ? cause.repeats + 1 : 0;
    timer.cause = { ...after(cause, Math.max(TASK_MS, timer.ms), timer.source), repeats };
    waits.add(timer.wait);
  }

  /** @type {Tasks["adopt"]} */
  function adopt({ moments, urls }) {
    causedUrls = urls;
    for (const timer of timers.values()) {
      const follows = (/** @type {number} */ moment) => Math.abs(timer.at - moment) <= FOLLOWS_MS;
      if (!timer.cause && moments.some(follows)) follow(timer, causes.input);
    }
  }

  for (const name of ["setTimeout", "setInterval"]) {
    const isInterval = name === "setInterval";
    wrap(window, name, (call, [run, given, ...rest]) => {
      hook.timersSet++;
      const [cause, ms] = [causes.now(), Number(given) || 0];
      if (typeof run !== "function" || ms > BUSY_CHAIN_MS) return call(run, given, ...rest);
      const isClock = (/** @type {Busy} */ busy) => isInterval && ms > INTERVAL_MS && busy !== "worded";
      const until = (/** @type {Busy} */ busy) => (isNear(timer.cause, busy) && !isClock(busy) ? Infinity : 0);
      const source = `${ms} ${Function.prototype.toString.call(run).slice(0, 200)}`;
      /** @type {Timer} */
      const timer = { cause: null, at: Date.now(), ms, source, wait: { what: "timers", until } };
      const id = call(() => {
        const own = !hook.signal.aborted && timer.cause;
        if (own && (isNear(own, "no") || isNear(own, effects.busy()))) causes.enter(own);
        end(timer.wait);
        if (!isInterval) timers.delete(id);
        else if (own && own.delay < BUSY_CHAIN_MS) follow(timer, own);
        else timer.cause = null;
        run.apply(window, rest);
      }, given);
      timers.set(id, timer);
      if (cause) follow(timer, cause);
      return id;
    });
    wrap(window, isInterval ? "clearInterval" : "clearTimeout", (call, args) => {
      end(timers.get(args[0])?.wait);
      timers.delete(args[0]);
      return call(...args);
    });
  }

  /**
   * Follows the callback that a method takes first.
   * @type {(owner: unknown, name: string, ms: number, noted?: (id: number, wait: Wait) => void) => void}
   */
  const followCallback = (owner, name, ms, noted) =>
    wrap(owner, name, (call, [run, ...rest]) => {
      const cause = typeof run === "function" ? causes.now() : null;
      if (!cause || cause.delay + ms > CHAIN_MS) return call(run, ...rest);
      const wait = begin(ms === FRAME_MS ? "animation" : "task");
      const result = call(
        (/** @type {unknown[]} */ ...args) => (end(wait), causes.enter(after(cause, ms)), run(...args)),
        ...rest,
      );
      noted?.(result, wait);
      return result;
    });
  followCallback(window, "requestAnimationFrame", FRAME_MS, (id, wait) => frames.set(id, wait));
  wrap(window, "cancelAnimationFrame", (call, args) => (end(frames.get(args[0])), call(...args)));
  followCallback(Reflect.get(window, "scheduler"), "postTask", TASK_MS);
  followCallback(Document.prototype, "startViewTransition", FRAME_MS);

  /**
   * Follows the promise that a method gives. `begun` gives what to do when it has settled.
   * @type {(owner: unknown, names: string, begun: (args: any[], self: any) => () => void) => void}
   */
  const followPromise = (owner, names, begun) => {
    for (const name of names.split(" ")) {
      wrap(owner, name, (call, args, self) => {
        const [cause, promise] = [causes.now(), call(...args)];
        if (!cause || cause.delay > BUSY_CHAIN_MS) return promise;
        const settled = begun(args, self);
        return promise.finally(() => (settled(), causes.enter(after(cause, TASK_MS))));
      });
    }
  };
  const awaited = () => end.bind(null, begin("task"));
  followPromise(Reflect.get(window, "scheduler"), "yield", awaited);
  followPromise(Blob.prototype, "text arrayBuffer", awaited);
  followPromise(crypto.subtle, "digest encrypt decrypt sign importKey deriveKey deriveBits generateKey", awaited);
  followPromise(window, "fetch", ([resource, options]) => {
    const { keepalive, mode } = options ?? resource ?? {};
    const url = (keepalive || mode === "no-cors") && URL.parse(resource.url ?? resource, document.baseURI);
    if (url) tasks.beacons.push(url.href);
    return () => {};
  });
  // A response may come from a saved `fetch`, and then only the worker knows that its request was caused.
  for (const name of ["json", "text", "blob", "arrayBuffer", "formData"]) {
    wrap(Response.prototype, name, (call, args, { url }) => {
      const [own, until] = [causes.now(), performance.now() + CHAIN_MS];
      const causeOf = () => own ?? (causedUrls.includes(url) ? causes.input : null);
      /** @type {Wait} */
      const wait = { what: "task", until: () => (causeOf() ? until : 0) };
      waits.add(wait);
      tasks.reading.add(url);
      return call(...args).finally(() => {
        const cause = causeOf();
        tasks.reading.delete(url);
        end(wait);
        if (cause) causes.enter(after(cause, TASK_MS));
      });
    });
  }

  /**
   * Follows the events of the object on which a method is called, or of the one that it gives.
   * @type {(owner: unknown, names: string, lastEvents: string) => void}
   */
  const followEvents = (owner, names, lastEvents) => {
    for (const name of names.split(" ")) {
      wrap(owner, name, (call, args, self) => {
        const [cause, result] = [causes.now(), call(...args)];
        causes.tie(result ?? self, cause && after(cause, TASK_MS));
        const wait = cause && lastEvents && cause.delay <= CHAIN_MS ? begin("task") : undefined;
        for (const type of wait ? lastEvents.split(" ") : [])
          (result ?? self).addEventListener(type, () => end(wait), { signal: hook.signal });
        return result;
      });
    }
  };
  followEvents(XMLHttpRequest.prototype, "send", "");
  followEvents(FileReader.prototype, "readAsText readAsDataURL readAsArrayBuffer", "loadend");
  followEvents(IDBFactory.prototype, "open", "success error blocked");
  followEvents(IDBDatabase.prototype, "transaction", "complete abort");

  // What is loaded once it comes into view is asked for within two frames.
  let isObserving = false;
  wrap(IntersectionObserver.prototype, "observe", (call, args) => {
    if (!isObserving && causes.now()) {
      const [release, done] = [causes.hold(false), awaited()];
      isObserving = true;
      void hook
        .nextFrame()
        .then(hook.nextFrame)
        .then(() => ((isObserving = false), release(), done()));
    }
    return call(...args);
  });
  return tasks;
});
