// Whether a document is a PDF, or is filled by one.
/* global doc, idOf, matchingDeep -- dom.js */
/* global visibleBoxes -- visibility.js */

/** Whether the browser shows this document in its PDF viewer. */
function isPdf() {
  return ["application/pdf", "text/pdf"].includes(doc.contentType);
}

/** The elements that show another document, each with its size as a share of the viewport's. The largest is first. */
function embeddedDocuments() {
  const holders = matchingDeep("iframe, frame, embed, object").map((holder) => {
    const [box] = visibleBoxes(holder);
    return { id: idOf(holder), share: box ? (box.width * box.height) / (innerWidth * innerHeight || 1) : 0 };
  });
  return holders.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share);
}

/**
 * This document's bytes, if the browser still has them. Nothing is asked of its server.
 * @param {{ most: number }} request
 */
async function cachedPdf({ most }) {
  const cache = location.protocol === "blob:" ? "default" : "only-if-cached";
  const response = await fetch(location.href, { cache, mode: "same-origin" }).catch(() => null);
  if (!response?.ok) return { state: "missing" };
  const content = await response.blob();
  if (content.size > most) return { state: "large" };
  return { state: "read", base64: new Uint8Array(await content.arrayBuffer()).toBase64() };
}
