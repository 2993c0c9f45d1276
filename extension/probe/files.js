// Builds files in the page from bytes, for when the extension may not name local paths, and watches drops.
/* global boxOf, elementAt, elementOf, flatPath, gone, unclobbered -- dom.js */
/* global announceChange -- fields.js */

/** @type {Blob[][]} */
let staged = [];

/** @param {{ file: number, first: boolean, base64: string }} request */
function stageBytes({ file, first, base64 }) {
  if (first && file === 0) staged = [];
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  (staged[file] ??= []).push(new Blob([bytes]));
}

/** @typedef {{ name: string, mime: string }} StagedFile */

/** @param {StagedFile[]} files */
function takeStaged(files) {
  const transfer = new DataTransfer();
  files.forEach(({ name, mime }, index) => transfer.items.add(new File(staged[index] ?? [], name, { type: mime })));
  staged = [];
  return transfer;
}

/** @param {{ id: number, files: StagedFile[] }} request */
function giveFiles({ id, files }) {
  const input = elementOf(id);
  if (!(input instanceof HTMLInputElement)) throw gone();
  input.files = takeStaged(files).files;
  announceChange(input);
}

/** @param {{ id: number }} request */
function cancelChooser({ id }) {
  elementOf(id).dispatchEvent(new Event("cancel", { bubbles: true }));
}

/**
 * Drops staged files and data with events made here. False if the page does not accept the drop.
 * @param {{ id: number, files: StagedFile[], data: Record<string, string> }} request
 */
function dropStaged({ id, files, data }) {
  const dataTransfer = takeStaged(files);
  for (const [type, text] of Object.entries(data)) dataTransfer.setData(type, text);
  const element = elementOf(id);
  const box = boxOf(element);
  const [clientX, clientY] = [box.x + box.width / 2, box.y + box.height / 2];
  const hit = elementAt(clientX, clientY);
  const target = hit && flatPath(hit).includes(element) ? hit : element;
  const handled = (/** @type {string} */ type) =>
    !unclobbered(target).dispatchEvent(
      new DragEvent(type, { bubbles: true, cancelable: true, composed: true, clientX, clientY, dataTransfer }),
    );
  handled("dragenter");
  const accepted = handled("dragover");
  handled(accepted ? "drop" : "dragleave");
  return accepted;
}

/** @type {{ stop: AbortController, over: Event | null, dropped: boolean } | null} */
let dropWatch = null;

function watchDrop() {
  dropWatch?.stop.abort();
  const watch = { stop: new AbortController(), over: /** @type {Event | null} */ (null), dropped: false };
  const options = { capture: true, signal: watch.stop.signal };
  addEventListener("dragover", (event) => void (watch.over = event), options);
  addEventListener("drop", () => void (watch.dropped = true), options);
  setTimeout(() => watch.stop.abort(), 10_000);
  dropWatch = watch;
}

/** Whether what is under the drag takes drops, and whether it has got one. */
function dropState() {
  const target = dropWatch?.over?.target;
  const native = target instanceof Element && unclobbered(target).matches(":read-write, input[type=file]");
  return { welcome: native || Boolean(dropWatch?.over?.defaultPrevented), dropped: Boolean(dropWatch?.dropped) };
}
