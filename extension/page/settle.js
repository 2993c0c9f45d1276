// Runs in the page's own world for the length of one action, and tells when what the action set off has run its
// course: its short timers, its animation frames and its finite animations. It tells causes apart, so that a clock
// that was already ticking holds nothing up. The page can see and fool this, which changes only how long a reply waits.
(function (/** @type {boolean} */ eager, /** @type {(wrap: any) => () => unknown} */ hookClipboard) {
  /** The longest chain of timers, and the longest animation, that is waited for. */
  const PATIENCE_MS = 1100;
  /** A timer that has set itself again this often is a clock. */
  const REPEATS = 3;
  const FRAME_CHAIN_MS = 600;
  const [LATE_FRAME_MS, NO_FRAME_MS] = [1000, 100];
  /** Transitions that move nothing and show nothing new, such as those of a hovered button. */
  const COSMETIC = /color|background|shadow|outline|border|filter|fill|stroke|decoration/;
  const INPUT_EVENTS = `pointerdown pointerup pointermove pointerover mousedown mouseup click dblclick contextmenu wheel
    keydown keyup beforeinput input change focusin submit drop dragstart`.split(/\s+/);
  const LAST_EVENT = /^(click|keyup|change|submit)$/;

  /** @typedef {{ delay: number, repeats: number, source: string }} Cause */
  /** @type {Cause} */
  const ACTION = { delay: 0, repeats: 0, source: "" };

  const native = { setTimeout, clearTimeout, requestAnimationFrame, cancelAnimationFrame };
  const later = (/** @type {() => void} */ run, /** @type {number} */ ms) => native.setTimeout.call(window, run, ms);
  const ended = new AbortController();
  const earlier = new Set(document.getAnimations());
  const timers = new Set();
  const frames = new Set();
  /** @type {Cause | null} */
  let current = null;
  let framesSince = 0;
  let mutated = false;
  let wake = () => {};

  // A cause holds through the microtasks that follow its callback, and ends with the task.
  const channel = new MessageChannel();
  const afterTask = /** @type {(() => void)[]} */ ([]);
  channel.port1.onmessage = () => afterTask.shift()?.();
  const whenTaskEnds = (/** @type {() => void} */ run) => {
    afterTask.push(run);
    channel.port2.postMessage(null);
  };
  const enter = (/** @type {Cause} */ cause) => {
    if (ended.signal.aborted) return;
    current = cause;
    whenTaskEnds(() => void (current = null));
  };
  const causeNow = () => {
    if (ended.signal.aborted) return null;
    // Frameworks run their effects from message events, and XMLHttpRequest reports through events.
    const source = Reflect.get(window, "event")?.target;
    return (
      current ??
      (eager || source instanceof MessagePort || source instanceof XMLHttpRequest || source instanceof FileReader
        ? ACTION
        : null)
    );
  };

  /** @type {(owner: any, name: string, around: (call: (...args: any[]) => any, args: any[]) => any) => void} */
  const wrap = (owner, name, around) => {
    const original = owner[name];
    const wrapper = new Proxy(original, {
      apply: (_, self, args) => around((...given) => Reflect.apply(original, self, given), args),
    });
    Reflect.set(owner, name, wrapper);
    ended.signal.addEventListener("abort", () => owner[name] === wrapper && Reflect.set(owner, name, original));
  };

  const takeCopied = hookClipboard(wrap);
  wrap(window, "setTimeout", (call, [run, ms, ...rest]) => {
    const cause = typeof run === "function" ? causeNow() : null;
    const source = cause ? `${ms} ${Function.prototype.toString.call(run).slice(0, 200)}` : "";
    const next = cause && {
      delay: cause.delay + Math.max(4, Number(ms) || 0),
      repeats: source === cause.source ? cause.repeats + 1 : 0,
      source,
    };
    if (!next || next.delay > PATIENCE_MS || next.repeats >= REPEATS) return call(run, ms, ...rest);
    const id = call(() => {
      timers.delete(id);
      enter(next);
      wake();
      run.apply(window, rest);
    }, ms);
    timers.add(id);
    return id;
  });
  wrap(window, "requestAnimationFrame", (call, [run]) => {
    const cause = typeof run === "function" && !eager ? causeNow() : null;
    // Other frame callbacks run in the same task as a caused one, and must not inherit its cause for ever.
    if (!cause || performance.now() - (framesSince ||= performance.now()) > FRAME_CHAIN_MS) return call(run);
    const id = call((/** @type {number} */ time) => {
      frames.delete(id);
      enter(cause);
      wake();
      run(time);
    });
    frames.add(id);
    return id;
  });
  for (const [name, pending] of /** @type {const} */ ([
    ["clearTimeout", timers],
    ["cancelAnimationFrame", frames],
  ])) {
    wrap(window, name, (call, args) => {
      if (pending.delete(args[0])) wake();
      return call(...args);
    });
  }
  for (const [owner, name] of /** @type {const} */ ([
    [window, "fetch"],
    [Response.prototype, "json"],
    [Response.prototype, "text"],
  ])) {
    wrap(owner, name, (call, args) => {
      const cause = causeNow();
      return cause ? call(...args).finally(() => enter(cause)) : call(...args);
    });
  }

  // What the input's own handlers change is there before the next frame, and is no sign of more to come.
  const observer = new MutationObserver(
    () => void (mutated ||= !INPUT_EVENTS.includes(Reflect.get(window, "event")?.type ?? "")),
  );
  observer.observe(document, { subtree: true, childList: true, characterData: true });

  const animations = () =>
    document.getAnimations().filter((animation) => {
      const left = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
      const cosmetic = animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty);
      return animation.playState === "running" && !earlier.has(animation) && !cosmetic && left <= PATIENCE_MS;
    });
  // A busy browser is late with a page's frame. A frame that is out of sight gets none at all.
  let frameMs = window === top && !document.hidden ? LATE_FRAME_MS : NO_FRAME_MS;
  const nextFrame = () =>
    new Promise((resolve) => {
      const giveUp = later(() => resolve((frameMs = NO_FRAME_MS)), frameMs);
      native.requestAnimationFrame.call(window, () => {
        native.clearTimeout.call(window, giveUp);
        whenTaskEnds(() => resolve(null));
      });
    });
  const position = () => [scrollX, scrollY].join();
  let scrolling = false;
  addEventListener("scroll", () => void (scrolling = true), { capture: true, passive: true, signal: ended.signal });

  /** Waits for the next frame, and gives the scroll position from before it. */
  const watchFrame = () => {
    const before = position();
    [mutated, scrolling] = [false, false];
    return nextFrame().then(() => before);
  };
  /** The browser paints right after a click or a key, often before it is asked whether the page is quiet. */
  let frameAfterInput = /** @type {Promise<string> | null} */ (null);
  const onInput = (/** @type {Event} */ { type, isTrusted }) => {
    enter(ACTION);
    frameAfterInput = isTrusted && !eager && LAST_EVENT.test(type) ? watchFrame() : null;
  };
  for (const type of INPUT_EVENTS)
    addEventListener(type, onInput, { capture: true, passive: true, signal: ended.signal });

  const end = () => {
    ended.abort();
    observer.disconnect();
    channel.port1.close();
  };
  // The worker may go away without a word.
  later(end, 60_000);

  return {
    end,
    /** Resolves with what is still pending after at most `ms`: nothing, if the page came to rest. Also with what it copied. */
    async quiet(/** @type {number} */ ms) {
      const deadline = performance.now() + ms;
      // Rendering can go on for a few frames, but a page that changes on every frame never stops.
      for (let busyFrames = 0; ;) {
        const before = await (frameAfterInput ?? watchFrame());
        frameAfterInput = null;
        // What observers of the scroll position schedule, they schedule within a frame or two.
        if (eager) await nextFrame();
        eager = false;
        const running = animations();
        const pending = [timers.size > 0 && "timers", (frames.size > 0 || running.length > 0) && "an animation"].filter(
          Boolean,
        );
        const rendering =
          (mutated && ++busyFrames <= 3) || ((scrolling || position() !== before) && ++busyFrames <= 60);
        if ((pending.length === 0 && !rendering) || performance.now() >= deadline || ended.signal.aborted)
          return { pending, copied: takeCopied() };
        if (pending.length > 0 && frames.size === 0) {
          await new Promise((resolve) => {
            wake = () => resolve(null);
            later(wake, deadline - performance.now());
            if (running.length > 0) void Promise.allSettled(running.map((animation) => animation.finished)).then(wake);
          });
        }
      }
    },
  };
});
