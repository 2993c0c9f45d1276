// Stands in for the clipboard's shortcuts. The real keys would reach the system's clipboard, so their events are made
// here, around the agent's own.
/* global capture, doc, focusedElement -- dom.js */

/** The selected text, and whether it is a field's. */
function selectedText() {
  const focused = focusedElement();
  const inField = focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement;
  return { text: getSelection()?.toString() ?? "", inField };
}

/**
 * Gives what was copied, if anything was.
 * @param {{ key: KeyboardEventInit, command: "copy" | "cut" | "paste", data: Record<string, string> }} request
 */
function clipboardKey({ key, command, data }) {
  const options = { bubbles: true, cancelable: true, composed: true };
  const dispatch = (/** @type {Event} */ event) => (focusedElement() ?? doc.body ?? doc).dispatchEvent(event);
  const clipboardData = new DataTransfer();
  for (const [type, text] of Object.entries(data)) clipboardData.setData(type, text);
  let answer = {};
  if (dispatch(new KeyboardEvent("keydown", { ...key, ...options }))) {
    const isLeftToBrowser = dispatch(new ClipboardEvent(command, { clipboardData, ...options }));
    const { text, inField } = selectedText();
    if (command === "paste") {
      const data = clipboardData.getData("text/plain");
      const inputType = "insertFromPaste";
      // `execCommand` fires no `beforeinput`, by which an editor takes a paste over.
      const isWanted =
        isLeftToBrowser &&
        dispatch(new InputEvent("beforeinput", { inputType, data, dataTransfer: clipboardData, ...options }));
      if (isWanted) doc.execCommand("insertText", false, data);
    } else if (!isLeftToBrowser && clipboardData.types.length > 0) {
      answer = { copied: Object.fromEntries(clipboardData.types.map((type) => [type, clipboardData.getData(type)])) };
    } else if (isLeftToBrowser && text) {
      answer = { copied: { "text/plain": text }, isOwnSelection: inField };
      if (command === "cut") doc.execCommand("delete");
    }
  }
  dispatch(new KeyboardEvent("keyup", { ...key, ...options }));
  return answer;
}

/**
 * On Linux the middle button pastes what the person last selected, in any program.
 * @param {AbortSignal} signal
 */
function stopMiddlePaste(signal) {
  const stop = (/** @type {Event} */ event) => {
    if (!event.isTrusted || (event instanceof MouseEvent && event.button !== 1)) return;
    event.preventDefault();
    if (event.type === "paste") event.stopImmediatePropagation();
  };
  capture("mouseup paste", signal, stop);
}
