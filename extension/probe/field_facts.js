// The facts of a field: its value, and what it has been. From these the worker decides what is secret.
/* global idOf, setOf -- dom.js */
/* global FLAG -- facts.js */
/* global describeNeighbours -- neighbours.js */

const LABELABLE = setOf("input select textarea button meter progress output");
const UNTYPED = setOf("button submit reset image checkbox radio file range color");

/** @typedef {"password" | "discs" | "typedInHandover"} Past */

/** What fields have been, and what those last held: "show password" changes or replaces the field. */
const pasts = /** @type {WeakMap<Node, Set<Past>>} */ (new WeakMap());
const pastValues = /** @type {Map<number, string>} */ (new Map());

/** @type {(field: Node, past: Past) => void} */
function notePast(field, past) {
  pasts.set(field, (pasts.get(field) ?? new Set()).add(past));
}

/**
 * Adds the past and the neighbours of what takes typing, or is a select.
 * @param {Element} field
 * @param {CSSStyleDeclaration} style
 * @param {Fact} fact
 */
function describeTyping(field, style, fact) {
  const input = fact.tag === "input" && field instanceof HTMLInputElement ? field : null;
  const holdsText = fact.tag === "textarea" || fact.flags & FLAG.editable || fact.attributes?.role === "textbox";
  const isTyped = input ? !UNTYPED.has(input.type) : holdsText;
  if (isTyped || fact.tag === "select") describeNeighbours(field, fact);
  if (!isTyped) return;
  if (input?.type === "password") notePast(field, "password");
  else if (style.getPropertyValue("-webkit-text-security") !== "none") notePast(field, "discs");
  const past = pasts.get(field);
  if (past && input?.value && pastValues.size < 50) pastValues.set(idOf(field), input.value);
  if (past) fact.add("past", [...past]);
  else if (input && [...pastValues.values()].includes(input.value)) fact.add("past", ["sameValue"]);
}

/**
 * @param {Element} element
 * @param {Fact} fact
 * @param {number} longest
 */
function describeField(element, fact, longest) {
  if (element instanceof HTMLInputElement) {
    const attributes = (fact.attributes ??= {});
    attributes.type = element.type;
    if (/^(button|submit|reset|image)$/.test(element.type)) attributes.value = element.value;
    if (element.checked) fact.flags |= FLAG.checked;
    if (element.indeterminate && element.type === "checkbox") fact.flags |= FLAG.mixed;
    fact.setText(element.files ? [...element.files].map((file) => file.name).join(", ") : element.value, longest);
  } else if (element instanceof HTMLTextAreaElement) {
    fact.setText(element.value, longest);
  } else if (element instanceof HTMLSelectElement) {
    fact.setText([...element.selectedOptions].map((option) => option.label).join(", "), longest);
  } else {
    if (element instanceof HTMLOptionElement && element.selected) fact.flags |= FLAG.checked;
    if (element instanceof HTMLMeterElement) fact.text = String(element.value);
    if (element instanceof HTMLProgressElement && element.position >= 0)
      fact.text = `${Math.round(element.position * 100)}%`;
    return;
  }
  // An empty required field is not wrong until the person has tried to get past it.
  if (
    element.willValidate &&
    !element.validity.valid &&
    (!element.validity.valueMissing || element.matches(":user-invalid"))
  ) {
    fact.flags |= FLAG.invalid;
    fact.add("validation", element.validationMessage);
  }
}
