// Runs in Chrome's PDF viewer, and gives the bytes that it shows. They are the only copy of a PDF that answered a POST,
// came from a link that works once, or may not be cached. The viewer's members are no public interface.
(async function (/** @type {number} */ most) {
  /** The viewer's process ends if it is asked for over 16 MB at once, or for bytes beyond the end. */
  const BLOCK = 8_000_000;
  const PATIENCE_MS = 10_000;
  /** @type {any} */
  const viewer = document.querySelector("pdf-viewer");
  const answer = (/** @type {string} */ state, base64 = "") => JSON.stringify({ state, base64 });
  if (!viewer?.loadState_) return answer("missing");
  if (viewer.shadowRoot?.querySelector("viewer-password-dialog")) return answer("locked");
  if (viewer.loadState_ !== "success") return answer(viewer.loadState_);

  /** @type {(offset: number, size: number) => Promise<{ dataToSave: ArrayBuffer, totalFileSize: number }>} */
  const block = (offset, size) =>
    new Promise((resolve, reject) => {
      viewer.pluginController_.getSaveDataBlock("ORIGINAL", offset, size).then(resolve, reject);
      // Its parser may be stuck in the PDF.
      setTimeout(reject, PATIENCE_MS);
    });
  // With no size, it gives a first block of its own choosing.
  const { dataToSave: first, totalFileSize: total } = await block(0, 0);
  if (total > most) return answer("large");
  const bytes = new Uint8Array(total);
  bytes.set(new Uint8Array(first));
  for (let offset = first.byteLength; offset < total; offset += BLOCK) {
    bytes.set(new Uint8Array((await block(offset, Math.min(BLOCK, total - offset))).dataToSave), offset);
  }
  return answer("read", bytes.toBase64());
});
