// Waits for the answer to what caused code has sent to a socket or a worker, and for a timer that was set past the hook.
//
// Nothing tells which message is the answer and which a heartbeat, nor when such a timer runs. So the answer is the next
// change of the page that caused code did not make itself.
(function (/** @type {Hook} */ hook, /** @type {Causes} */ causes, /** @type {Effects} */ effects) {
  /** How long an answer is waited for: while the page shows nothing, once it does, and once it has also heard something. */
  const MESSAGE_MS = [1500, 1000, 400];
  const CONNECTION_MS = [1000, 300, 300];
  const TIMER_MS = [800, 300, 300];
  const BUSY_MS = 3000;
  /** An answer can come in parts. */
  const TRAILING_MS = 200;

  /** @type {Map<object, Wait>} */
  const open = new Map();

  /** @type {(what: Wait["what"], patience: number[], cause: Cause, channel?: EventTarget) => void} */
  function expect(what, patience, cause, channel) {
    const key = channel ?? window;
    const earlier = open.get(key);
    // A page that answers each heartbeat would otherwise be waited for without end.
    if (earlier && cause.isAnswer) return;
    if (earlier) hook.waits.delete(earlier);
    const [began, longest] = [performance.now(), Math.max(...patience) + TRAILING_MS];
    let heard = channel ? Infinity : began;
    const stage = () => (effects.hasAnswered() ? (heard < Infinity ? 2 : 1) : 0);
    const until = (/** @type {Busy} */ busy) => {
      if (busy === "worded" || (busy === "animated" && patience === MESSAGE_MS)) return began + BUSY_MS;
      const changed = effects.lastLateChange();
      return began + (changed >= heard ? Math.min(changed - began + TRAILING_MS, longest) : (patience[stage()] ?? 0));
    };
    const isMissed = () => patience === MESSAGE_MS && heard === Infinity && !effects.hasAnswered();
    const wait = { what, until, isMissed };
    open.set(key, wait);
    hook.waits.add(wait);
    if (!channel) return;
    causes.tie(channel, { ...cause, isAnswer: true });
    const hear = (/** @type {Event} */ event) => {
      heard = Math.min(heard, event.timeStamp);
      if (open.get(key) === wait && performance.now() > until(effects.busy())) causes.tie(channel, null);
      hook.wake();
    };
    for (const type of ["message", "close", "error"]) channel.addEventListener(type, hear, { signal: hook.signal });
  }

  /** Schedulers post to themselves to get a task of their own, and what they post says nothing. */
  let posts = 0;
  const awaitTask = async (/** @type {Cause} */ cause, /** @type {object} */ receivers) => {
    /** @type {Wait} */
    const wait = { what: "task", until: () => Infinity };
    if (cause.delay > (TIMER_MS[0] ?? 0) + 2 * TRAILING_MS) return;
    hook.waits.add(wait);
    causes.tie(receivers, { ...cause, delay: cause.delay + 4 });
    const post = ++posts;
    await hook.nextTask();
    await hook.nextTask();
    if (post === posts) for (const all of [MessagePort.prototype, window]) causes.tie(all, null);
    hook.waits.delete(wait);
    hook.wake();
  };

  /** @type {(owner: unknown, name: string, sent: (cause: Cause, self: any, message: unknown) => unknown) => void} */
  const followSending = (owner, name, sent) =>
    hook.wrap(owner, name, (call, args, self) => {
      const [cause, result] = [causes.now(), call(...args)];
      if (cause) sent(cause, self, args[0]);
      return result;
    });
  followSending(WebSocket.prototype, "send", (cause, socket) => expect("socket", MESSAGE_MS, cause, socket));
  followSending(Worker.prototype, "postMessage", (cause, worker) => expect("worker", MESSAGE_MS, cause, worker));
  followSending(window, "postMessage", (cause) => awaitTask(cause, window));
  followSending(MessagePort.prototype, "postMessage", (cause, port, message) =>
    message && typeof message !== "number"
      ? expect("worker", MESSAGE_MS, cause, port)
      : awaitTask(cause, MessagePort.prototype),
  );
  for (const name of ["WebSocket", "EventSource", "Worker"]) {
    hook.wrap(window, name, (make, args) => {
      const [cause, channel] = [causes.now(), make(...args)];
      if (cause) expect(name === "Worker" ? "worker" : "socket", CONNECTION_MS, cause, channel);
      return channel;
    });
  }
  causes.onUnseenTimer = () => expect("timers", TIMER_MS, { ...causes.input, isAnswer: true });
});
