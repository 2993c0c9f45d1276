// Finds the options of a select that a page has built itself, and scrolls through them.
/* global boxOf, doc, elementOf, elementsAround, flatChildren, focusedElement, idOf, matchingDeep -- dom.js */
/* global unclobbered -- dom.js */
/* global visibleBoxes -- visibility.js */
/* global referredBy -- relations.js */
/* global EDITORS -- fields.js */

const LISTBOXES = "[role=listbox], [role=menu], [role=tree]";
const OPTIONS = "[role=option], [role^=menuitem], [role=treeitem]";

const isOpen = (/** @type {Element} */ list) => unclobbered(list).checkVisibility({ visibilityProperty: true });

/**
 * The elements below one, through shadow roots and slots.
 * @param {Element} top
 */
function flatDescendants(top) {
  const found = [];
  const stack = [top];
  for (let element; (element = stack.pop());) {
    if (element !== top) found.push(element);
    for (const child of flatChildren(element).reverse()) if (child instanceof Element) stack.push(child);
  }
  return found;
}

/**
 * The widget around a combobox, in which its choice is shown.
 * @param {Element} element
 */
function widgetOf(element) {
  const isField = (/** @type {Element} */ field) =>
    field.ariaHidden !== "true" && !element.contains(field) && field.checkVisibility();
  const snug = (/** @type {Element} */ above) =>
    ![...unclobbered(above).querySelectorAll(`${EDITORS}, [role=combobox]`)].some(
      (field) => isField(field) && !field.contains(element),
    ) && boxOf(above).height <= 200;
  const around = elementsAround(element).slice(0, 5);
  const loose = around.findIndex((above) => above === doc.body || !snug(above));
  return around.slice(0, loose < 0 ? undefined : loose).at(-1) ?? element;
}

/** @param {{ id: number }} request */
function widgetAround({ id }) {
  return idOf(widgetOf(elementOf(id)));
}

/**
 * The list of a select that has no roles: it floats in a box that keeps the value in a hidden field.
 * @param {Element} control
 */
function unmarkedList(control) {
  const keepsValue = (/** @type {Element} */ box) =>
    [...unclobbered(box).querySelectorAll(":scope > :is(input[type=hidden], select)")].some(
      (field) => !field.checkVisibility(),
    );
  const box = elementsAround(control)
    .slice(0, control.matches("input") ? 3 : 1)
    .find(keepsValue);
  const floats = (/** @type {Element} */ part) =>
    part.matches("div, ul") && /absolute|fixed/.test(getComputedStyle(part).position);
  const lists = box && box.localName !== "form" ? [...box.children].filter(floats) : [];
  return lists.sort((a, b) => b.childElementCount - a.childElementCount)[0] ?? null;
}

/** @param {{ id: number }} request */
function hasUnmarkedList({ id }) {
  return unmarkedList(elementOf(id)) !== null;
}

/**
 * The open lists that may hold a control's options: those that it or its search field names, else any.
 * @param {Element} control
 */
function listsOf(control) {
  if (unclobbered(control).matches("[role=listbox]")) return [control];
  const owners = [control, ...unclobbered(control).querySelectorAll("[aria-controls], [aria-owns]")];
  const named = owners.flatMap((owner) => [...referredBy(owner, "Controls"), ...referredBy(owner, "Owns")]);
  const unmarked = named.length > 0 ? null : unmarkedList(control);
  if (named.length > 0 || unmarked) return (unmarked ? [unmarked] : named).filter(isOpen);
  // A list that stands in the page's flow, such as a side menu, is not this control's unless it lies beside it.
  const floats = (/** @type {Element} */ list) =>
    elementsAround(list).some(
      (above) => !above.contains(control) && /absolute|fixed/.test(getComputedStyle(above).position),
    );
  const anywhere = matchingDeep("[role=listbox], [role=menu]").filter(isOpen);
  const likely = anywhere.filter((list) => floats(list) || widgetOf(control).contains(list));
  return likely.length > 0 ? likely : anywhere;
}

/**
 * The rows of a list that marks none as an option: the most siblings with text that are built alike.
 * @param {Element} list
 */
function unmarkedRows(list) {
  const rowsOf = (/** @type {Element} */ parent) => {
    const rows = [...parent.children].filter((row) => row.textContent.trim() && !row.matches(LISTBOXES));
    const isRow = (/** @type {Element} */ row) => boxOf(row).width > boxOf(list).width / 2 && isOpen(row);
    return rows.filter(isRow);
  };
  const height = (/** @type {Element[]} */ rows) => rows.reduce((sum, row) => sum + boxOf(row).height, 0);
  let rows = rowsOf(list);
  // One child with no value is a wrapper, if its own children are as wide as rows.
  while (rows.length === 1 && rows[0] && !rows[0].hasAttribute("data-value") && height(rowsOf(rows[0])) > 0)
    rows = rowsOf(rows[0]);
  return rows;
}

/** @param {Element} control */
function optionsOf(control) {
  const options = listsOf(control).flatMap((list) => {
    const marked = flatDescendants(list).filter((inner) => inner.matches(OPTIONS) && isOpen(inner));
    if (boxOf(list).width > 0 && boxOf(list).height > 0 && marked.length === 0) {
      // In a list with roles, a lone row that has none is a notice, such as that nothing was found.
      const rows = unmarkedRows(list);
      const hasRoles = list.matches(LISTBOXES) || list.querySelector(LISTBOXES);
      return hasRoles && rows.length < 2 && !rows[0]?.hasAttribute("data-value") ? [] : rows;
    }
    if (marked.some((option) => visibleBoxes(option).length > 0)) return marked;
    // A virtual list may keep its roles in a box of no size, for screen readers, beside the rows that it draws.
    const popup =
      marked.length > 0 &&
      elementsAround(list)
        .slice(1, 4)
        .find((above) => boxOf(above).height > 0);
    return popup && !popup.contains(control) ? unmarkedRows(popup) : [];
  });
  return [...new Set(options)];
}

/**
 * A control's options that are drawn now, the elements that hold them, and the field by which they can be searched.
 * @param {{ id: number }} request
 */
function listedOptions({ id }) {
  const control = elementOf(id);
  const options = optionsOf(control);
  const lists = listsOf(control);
  const holders = options.map(
    (option) => lists.find((list) => elementsAround(option).includes(list)) ?? option.parentElement,
  );
  const focused = focusedElement();
  const searches = focused instanceof HTMLInputElement && focused.matches(":read-write") && focused !== control;
  return {
    options: options.map((option) => ({
      id: idOf(option),
      value: option.getAttribute("data-value") ?? option.getAttribute("value"),
      heading: option instanceof HTMLElement ? (option.innerText.trim().split("\n", 1)[0] ?? "").slice(0, 300) : "",
    })),
    holders: [...new Set(holders)].flatMap((holder) => (holder ? [idOf(holder)] : [])),
    search: searches ? idOf(focused) : null,
    isOpen: options.length > 0 || lists.some((list) => visibleBoxes(list).length > 0),
    isMultiple: lists.some((list) => list.ariaMultiSelectable === "true"),
  };
}

/**
 * Scrolls a control's list to its top, or on to the rows after those that are drawn. False if it did not move.
 * @param {{ id: number, toTop: boolean }} request
 */
function scrollOptions({ id, toTop }) {
  const control = elementOf(id);
  const last = optionsOf(control).at(-1);
  const scrolls = (/** @type {Element} */ box) =>
    box.scrollHeight > box.clientHeight + 1 && getComputedStyle(box).overflowY !== "visible";
  const isInList = (/** @type {Element} */ box) => box === control || !elementsAround(control).includes(box);
  const scroller = last && elementsAround(last).slice(1).filter(isInList).find(scrolls);
  if (!last || !scroller) return false;
  const from = scroller.scrollTop;
  const step = Math.max(boxOf(last).top - boxOf(scroller).top, scroller.clientHeight / 2);
  scroller.scrollTo({ top: toTop ? 0 : from + step, behavior: "instant" });
  return scroller.scrollTop !== from;
}
