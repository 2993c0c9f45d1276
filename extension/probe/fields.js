// Finds fields, and sets those that take no typing.
/* global boxOf, capture, doc, elementOf, elementsAround, flatPath, focusedElement, idOf, matchingDeep -- dom.js */
/* global nextFrame, shadowOf, unclobbered -- dom.js */
/* global drawnEditorAround, drawnEditorOf -- drawn_text.js */
/* global notePast -- field_facts.js */

/** @type {AbortController | null} */
let masking = null;

/**
 * For a time, notes each field that the person types in.
 * @param {{ ms: number, late: boolean }} request `late` says that they may have typed in this document already.
 */
function maskTyping({ ms, late }) {
  const note = (/** @type {Node} */ field) => notePast(field, "typedInHandover");
  const fields = late && !masking ? matchingDeep("input, textarea") : [];
  fields.filter((field) => Reflect.get(field, "value") !== Reflect.get(field, "defaultValue")).forEach(note);
  masking?.abort();
  masking = new AbortController();
  const signal = AbortSignal.any([masking.signal, AbortSignal.timeout(ms)]);
  if (ms > 0) capture("input", signal, () => note(focusedElement() ?? doc));
}

const EDITORS = "input:not([type=hidden]), textarea, [contenteditable]:not([contenteditable=false])";
const VALUED = "[role=checkbox], [role=radio], [role=switch], [role=slider], [role=spinbutton]:not(:has(input))";

/**
 * The field that a target stands for: itself, the one it labels, the editor it lies in, or the only one inside it.
 * @param {{ id: number }} request
 */
function fieldOf({ id }) {
  const element = elementOf(id);
  if (element instanceof HTMLLabelElement && element.control) return idOf(element.control);
  if (unclobbered(element).matches(`input, textarea, select, ${VALUED}`)) return idOf(element);
  const drawn = drawnEditorAround(element);
  if (drawn) return idOf(drawn.input);
  const editable = elementsAround(element).filter(
    (above) => above instanceof HTMLElement && unclobbered(above).isContentEditable,
  );
  if (editable[0] === element) return idOf(editable.findLast((above) => above !== doc.documentElement) ?? element);
  const inside = [
    ...unclobbered(shadowOf(element) ?? element).querySelectorAll(`${EDITORS}, select, ${VALUED}, [role=textbox]`),
  ];
  const shown = inside.filter((field) => field.checkVisibility() && !field.parentElement?.isContentEditable);
  // An editor has search fields of its own, and a widget may keep a native field beside it for its form.
  const editors = shown.filter(drawnEditorOf);
  const offered = shown.filter((field) => field.ariaHidden !== "true");
  const usable = editors.length > 0 ? editors : offered.length > 0 ? offered : shown;
  return idOf(usable.length === 1 && usable[0] ? usable[0] : element);
}

/** @param {Element} element */
function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Sets a date, time, colour or range input. False, with the old value kept, if the browser cannot read the new one.
 * Set from this world, the value passes by a framework's own setter, so the framework sees the change as the user's.
 * @param {{ id: number, value: string }} request
 */
function setValue({ id, value }) {
  const input = elementOf(id);
  if (!(input instanceof HTMLInputElement)) return false;
  const trial = Object.assign(doc.createElement("input"), { type: input.type });
  trial.value = value;
  const readable = { range: value !== "" && Number.isFinite(Number(value)), color: CSS.supports("color", value) }[
    input.type
  ];
  if (!(readable ?? (value === "" || trial.value !== ""))) return false;
  input.focus({ preventScroll: true });
  input.value = value;
  announceChange(input);
  return true;
}

/** @param {{ id: number }} request */
function nativeOptions({ id }) {
  const select = elementOf(id);
  const options = select instanceof HTMLSelectElement ? [...select.options] : [];
  return options.map((option) => ({
    label: option.label,
    value: option.value,
    disabled: option.matches(":disabled"),
    selected: option.selected,
  }));
}

/** @param {{ id: number, indices: number[] }} request */
function chooseOptions({ id, indices }) {
  const select = elementOf(id);
  if (!(select instanceof HTMLSelectElement)) return;
  select.focus({ preventScroll: true });
  select.selectedIndex = -1;
  for (const option of select.options) if (indices.includes(option.index)) option.selected = true;
  announceChange(select);
}

/**
 * Takes the focus from a field, upon which a page checks and keeps its value. With `back`, gives it again.
 * @param {{ id: number, back: boolean }} request
 */
async function leaveField({ id, back }) {
  const field = elementOf(id);
  if (!(field instanceof HTMLElement) || !flatPath(focusedElement()).includes(field)) return;
  /** @type {HTMLElement} */ (focusedElement()).blur();
  if (!back) return;
  await nextFrame();
  if (!focusedElement()) field.focus({ preventScroll: true });
}

/**
 * The box along which a slider moves: itself if it is long, else the nearest around it that is.
 * @param {{ id: number }} request
 */
function sliderTrack({ id }) {
  const isLong = (/** @type {Element} */ box) => {
    const { width, height } = boxOf(box);
    return Math.max(width, height) >= Math.max(40, 2.5 * Math.min(width, height));
  };
  const track = elementsAround(elementOf(id)).slice(0, 4).find(isLong);
  if (!track) return null;
  const { width, height } = boxOf(track);
  return { id: idOf(track), width, height, isReversed: getComputedStyle(track).direction === "rtl" };
}
