// Finds fields, and sets those that take no typing.
/* global boxOf, capture, doc, elementOf, elementsAround, focusedElement, idOf, matchingDeep, shadowOf -- dom.js */
/* global unclobbered -- dom.js */
/* global referredBy -- element_facts.js */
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

/**
 * The field that a target stands for: itself, the one it labels, the editor it lies in, or the only one inside it.
 * @param {{ id: number }} request
 */
function fieldOf({ id }) {
  const element = elementOf(id);
  if (element instanceof HTMLLabelElement && element.control) return idOf(element.control);
  if (unclobbered(element).matches("input, textarea, select")) return idOf(element);
  const editable = elementsAround(element).filter(
    (above) => above instanceof HTMLElement && unclobbered(above).isContentEditable,
  );
  if (editable[0] === element) return idOf(editable.findLast((above) => above !== doc.documentElement) ?? element);
  const inside = [...unclobbered(shadowOf(element) ?? element).querySelectorAll(`${EDITORS}, select`)];
  const usable = inside.filter((field) => field.checkVisibility() && !field.parentElement?.isContentEditable);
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
 * The lists that may hold a combobox's options: those it names, else those that are open anywhere.
 * @param {{ id: number }} request
 */
function optionLists({ id }) {
  const element = elementOf(id);
  if (unclobbered(element).matches("[role=listbox]")) return [id];
  const shown = (/** @type {Element} */ list) => unclobbered(list).checkVisibility({ visibilityProperty: true });
  const owners = [element, ...unclobbered(element).querySelectorAll("[aria-controls], [aria-owns]")];
  const named = owners.flatMap((owner) => [...referredBy(owner, "Controls"), ...referredBy(owner, "Owns")]);
  if (named.length > 0) return named.filter(shown).map(idOf);
  const anywhere = matchingDeep("[role=listbox], [role=menu]");
  return anywhere.filter(shown).map(idOf);
}

/**
 * The widget around a combobox, in which its choice is shown.
 * @param {{ id: number }} request
 */
function widgetAround({ id }) {
  const element = elementOf(id);
  const snug = (/** @type {Element} */ above) =>
    unclobbered(above).querySelectorAll(`${EDITORS}, [role=combobox]`).length <= 1 && boxOf(above).height <= 200;
  const around = elementsAround(element).slice(0, 4);
  const loose = around.findIndex((above) => above === doc.body || !snug(above));
  return idOf(around.slice(0, loose < 0 ? undefined : loose).at(-1) ?? element);
}
