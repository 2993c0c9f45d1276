// Tells whether the code that is running descends from the agent's input, and notes when such code has run.
(function (/** @type {Hook} */ hook) {
  const INPUT_EVENTS =
    `pointerdown pointerup pointermove pointerover mousedown mouseup mousemove mouseover click dblclick
    auxclick contextmenu wheel keydown keypress keyup beforeinput input change focusin focusout submit reset drop
    dragstart dragend paste cut`.split(/\s+/);
  /** The browser sends these a little after the input. */
  const LATE_EVENTS = ["selectionchange", "toggle", "close"];
  /** Nothing tells when the microtasks have run out, so a cause lasts through this many turns of them. */
  const MICROTASKS = 500;
  const MOST_SPANS = 2000;
  /** For this long after a timer was set past the hook, any request may be that timer's. */
  const UNSEEN_TIMER_MS = 300;

  /** @type {WeakMap<object, Cause>} */
  const tied = new WeakMap();
  /** @type {[number, number][]} */
  const spans = [];
  /** @type {Event[]} */
  let events = [];
  /** @type {Cause | null} */
  let current = null;
  let hasHadInput = false;
  let [holds, fullHolds, entries] = [0, 0, 0];
  /** @type {{ began: number, unseen: number } | null} */
  let span = null;

  const isDispatching = (/** @type {Event} */ event) => event.eventPhase !== Event.NONE;

  /**
   * Input in a frame reaches the page around it as a message. A wrapper around `postMessage` would change its `source`.
   * @param {Event} event One of the window's own.
   */
  const followsInput = (event) =>
    event instanceof MessageEvent
      ? !hasHadInput && event.source !== window
      : /^(hashchange|popstate)$/.test(event.type);

  /** A document numbers its timers in order. So this grows by one with each that is set past the hook. */
  const countUnseenTimers = () => {
    const id = hook.later(() => {}, 0);
    hook.cancel(id);
    return id - hook.timersSet;
  };

  const open = () => void (span ??= { began: Date.now(), unseen: countUnseenTimers() });

  /** @param {Event} [ending] */
  const close = (ending) => {
    events = events.filter((event) => event !== ending && isDispatching(event));
    if (!span || current || holds > 0 || events.length > 0 || hook.signal.aborted) return;
    if (spans.length < MOST_SPANS) spans.push([span.began, Date.now()]);
    if (countUnseenTimers() > span.unseen) {
      spans.push([Date.now(), Date.now() + UNSEEN_TIMER_MS]);
      causes.onUnseenTimer();
    }
    span = null;
  };

  const leaveAfterMicrotasks = async () => {
    const entry = ++entries;
    for (let turn = 0; turn < MICROTASKS; turn++) await null;
    if (entry === entries) current = null;
    close();
  };

  /** @type {Causes} */
  const causes = {
    input: { delay: 0, source: "", repeats: 0, isAnswer: false },
    onInput() {},
    onUnseenTimer() {},
    spans: () => (span ? [...spans, [span.began, Date.now()]] : spans),
    tie: (target, cause) => void (cause ? tied.set(target, cause) : tied.delete(target)),
    now() {
      if (hook.signal.aborted) return null;
      if (current) return current;
      if (fullHolds > 0 || events.some(isDispatching)) return causes.input;
      // The events of the window, a request, a socket or a worker reach the page's listeners before any of the hook's.
      const event = Reflect.get(window, "event");
      const target = event?.target instanceof IDBRequest ? (event.target.transaction ?? event.target) : event?.target;
      const isEnding = !(target instanceof Node) || /^(animation|transition)end$/.test(event?.type ?? "");
      const tie = target && isEnding && (tied.get(target) ?? tied.get(Object.getPrototypeOf(target)));
      const cause = event && target === window && followsInput(event) ? causes.input : tie;
      if (cause) causes.enter(cause);
      return cause || null;
    },
    enter(cause) {
      if (hook.signal.aborted) return;
      current = cause;
      open();
      void leaveAfterMicrotasks();
    },
    hold(everything) {
      [holds, fullHolds] = [holds + 1, fullHolds + Number(everything)];
      open();
      return () => {
        [holds, fullHolds] = [holds - 1, fullHolds - Number(everything)];
        // Timers that were set meanwhile may be anyone's.
        if (span) span.unseen = Infinity;
        close();
      };
    },
  };

  /** @param {Event} event */
  const begin = (event) => {
    events.push(event);
    open();
    // This listener comes last. An event that is stopped on its way, or does not bubble, never gets there.
    addEventListener(event.type, close, { once: true, signal: hook.signal });
    void hook.nextTask().then(() => close());
    if (!INPUT_EVENTS.includes(event.type)) return;
    // The mouse also passes through the page on its way to a frame.
    hasHadInput ||= /down$|input$/.test(event.type);
    causes.onInput(event);
  };
  for (const type of [...INPUT_EVENTS, ...LATE_EVENTS])
    addEventListener(type, begin, { capture: true, passive: true, signal: hook.signal });
  return causes;
});
