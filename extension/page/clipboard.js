// Runs in the page's own world for the length of one action. The agent's click lets a page use the system's clipboard,
// as the person's would. So what the page copies meanwhile is kept for the agent instead, and it may read nothing.
(function (/** @type {Wrap} */ wrap) {
  /** @type {Record<string, string> | null} */
  let copied = null;

  // It is absent on pages without TLS.
  if ("Clipboard" in window) {
    const refuse = () => Promise.reject(new DOMException("Read permission denied.", "NotAllowedError"));
    wrap(Clipboard.prototype, "read", refuse);
    wrap(Clipboard.prototype, "readText", refuse);
    wrap(Clipboard.prototype, "writeText", async (_, [text]) => void (copied = { "text/plain": String(text) }));
    wrap(Clipboard.prototype, "write", async (_, [items]) => {
      /** @type {ClipboardItem | undefined} */
      const item = items?.[0];
      const types = item?.types.filter((type) => type.startsWith("text/")) ?? [];
      copied = Object.fromEntries(
        await Promise.all(types.map(async (type) => [type, await (await item?.getType(type))?.text()])),
      );
    });
  }
  wrap(Document.prototype, "execCommand", (call, args) => {
    const command = String(args[0]).toLowerCase();
    if (command !== "copy" && command !== "cut") return command !== "paste" && call(...args);
    const clipboardData = new DataTransfer();
    const event = new ClipboardEvent(command, { clipboardData, bubbles: true, cancelable: true, composed: true });
    if ((document.activeElement ?? document).dispatchEvent(event)) {
      copied = { "text/plain": getSelection()?.toString() ?? "" };
      if (command === "cut") call("delete");
    } else {
      copied = Object.fromEntries(clipboardData.types.map((type) => [type, clipboardData.getData(type)]));
    }
    return true;
  });

  /** Gives what was copied since it was last asked. */
  return () => {
    const taken = copied;
    copied = null;
    return taken;
  };
});
