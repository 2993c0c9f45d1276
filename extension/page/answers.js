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
  /** What a task counts for in a chain, and where a chain of them ends. */
  const [TASK_MS, CHAIN_MS] = [4, 1200];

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
  const awaitTask = async (/** @type {Cause} */ cause) => {
    if (cause.delay > CHAIN_MS) return;
    /** @type {Wait} */
    const wait = { what: "task", until: () => Infinity };
    hook.waits.add(wait);
    causes.tie(MessagePort.prototype, { ...cause, delay: cause.delay + TASK_MS });
    const post = ++posts;
    await hook.nextTask();
    await hook.nextTask();
    if (post === posts) causes.tie(MessagePort.prototype, null);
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
  followSending(MessagePort.prototype, "postMessage", (cause, port, message) =>
    message && typeof message !== "number" ? expect("worker", MESSAGE_MS, cause, port) : awaitTask(cause),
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
