// Walks the rendered tree and lists its facts. It does not recurse: a script can nest elements deeper than any stack.

/**
 * @typedef {object} Scope
 * @property {"page" | "changes" | "stream"} extent `page` is what surrounds the viewport, `changes` is what the
 *   agent's last such look took in and what is new, and `stream` is everything in order up to `limit`.
 * @property {string} agent
 * @property {number} limit About the most nodes to list.
 * @property {number} longest The most characters of one text.
 * @property {number | null} root
 * @property {number | null} around A wider root, if it still holds `root`.
 * @property {number | null} from
 * @property {boolean} scrolled The worker has just scrolled, which no event has told yet.
 * @property {boolean} boxes
 * @property {boolean} reading Adds what the reading of text needs: classes, and a closer look at what is too faint to see.
 * @property {boolean} inert Adds what is rendered but inert.
 * @property {string | null} mark
 */

/**
 * An element whose children are being listed.
 * @typedef {object} Level
 * @property {number} index
 * @property {Node[]} children
 * @property {number} next
 * @property {number} state
 * @property {boolean} folds Whether it is large enough for some of its children to be passed over.
 * @property {number} passed The flags that its text takes from it.
 * @property {string} cursor
 * @property {boolean} naming Whether its content can become a name, for which generated content counts.
 * @property {Fact | null} gap The gap that its last child went into.
 * @property {boolean} resumes Whether the children so far were left out, in whole or in part, to start further on.
 */

/** The most nodes in the copy of one label. */
const LABEL_NODES = 300;

const UNRENDERED = new Set("script style template noscript head link meta title desc defs symbol datalist source track".split(" "));
const CHILDLESS = new Set("input textarea iframe frame video audio progress meter img br".split(" "));
const NAMED_BY_CONTENT = new Set("a button summary label legend caption h1 h2 h3 h4 h5 h6".split(" "));
const NAMED_ROLE = /button|link|tab$|item|option|heading|check|radio|switch/;
const LABELABLE = new Set("input select textarea button meter progress output".split(" "));
const UNTYPED = /^(button|submit|reset|image|checkbox|radio|file|range|color)$/;
const SHAPES = new Set("path circle rect line polygon polyline ellipse".split(" "));

/** Where each element was seen, and since when. One that is still there need not be watched for a frame. */
const restingPlaces = /** @type {WeakMap<Node, { x: number, y: number, since: number }>} */ (new WeakMap());

/**
 * @param {Node} node
 * @param {DOMRect} box
 * @param {number} now
 */
function restingSince(node, box, now) {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const place = restingPlaces.get(node);
  if (place && Math.abs(place.x - x) < 0.1 && Math.abs(place.y - y) < 0.1) return place.since;
  restingPlaces.set(node, { x, y, since: now });
  return now;
}

class Gathering {
  /** @type {Fact[]} */
  facts = [];
  folded = false;
  /** The ancestors of where the gathering starts, each with the child that leads there. */
  #lead = /** @type {Map<Node, Node>} */ (new Map());
  /** Elements that name others, which are copied after the tree. */
  #labels = /** @type {Set<Element>} */ (new Set());
  #labelIndex = new LabelIndex();
  #shadowRoots = /** @type {Node[]} */ ([]);
  /** Above zero while labels are being copied: the number of facts at which the present copy ends. */
  #copying = 0;
  #focused = focusedElement();
  #modal = topModal();
  #now = performance.now();

  /** @param {Scope} scope */
  constructor(scope) {
    this.scope = scope;
    const target = scope.root === null ? null : nodeOf(scope.root);
    this.targetPath = new Set(flatPath(target));
    const around = scope.around === null ? undefined : nodesById.get(scope.around)?.deref();
    this.root = around && this.targetPath.has(around) ? around : target;
    this.outside = new Set(flatPath(this.root).slice(1));
    const path = flatPath(scope.from === null ? this.root : nodeOf(scope.from));
    if (this.root && !path.includes(this.root)) throw gone();
    path.forEach((node, index) => index > 0 && this.#lead.set(node, /** @type {Node} */ (path[index - 1])));
    this.top = path.at(-1) ?? doc.documentElement;

    const earlier = scope.extent === "changes" ? watchers.get(scope.agent) : undefined;
    this.comparing = earlier !== undefined;
    this.watcher = earlier ?? (scope.extent === "stream" ? null : new Watcher());
    this.folding = new Folding(scope, earlier, [...path, ...this.targetPath]);
  }

  run() {
    const { scope, watcher } = this;
    if (this.top instanceof Element) this.#walk(this.top);
    this.#copyLabels();

    if (watcher && !this.comparing) {
      unwatch(scope);
      watchers.set(scope.agent, watcher);
    }
    watcher?.renew();
    if (this.folded) for (const root of [document, ...this.#shadowRoots]) watcher?.observe(root);
    return this.#result();
  }

  /**
   * Lists just these elements, side by side, and of their content only the text that can be edited.
   * @param {Element[]} elements
   */
  only(elements) {
    this.targetPath = new Set(elements);
    this.facts.push(newFact(-1, 0, 0, "html"));
    for (const element of elements) {
      const index = this.#element(element, { ...this.#topLevel(element), index: 0 }, OPEN, 0)?.index ?? 0;
      const hasText = element instanceof HTMLElement && !LABELABLE.has(safe(element).localName);
      if (hasText) this.facts.push(newFact(index, 0, 0, "", safe(element).innerText));
    }
    this.#copyLabels();
    return this.#result();
  }

  #copyLabels() {
    for (const label of this.#labels) {
      this.#copying = this.facts.length + LABEL_NODES;
      this.#walk(label);
    }
  }

  #result() {
    const { scrolled } = this.folding;
    const [nodes, scroll] = [this.facts.map(packed), scrollPosition(pageScroller())];
    return { doc: docId, url: location.href, title: doc.title, nodes, scroll, scrolled, ...this.watcher?.takeUntold() };
  }

  /**
   * @param {Element} top
   * @returns {Level}
   */
  #topLevel(top) {
    const passed = this.#copying && !isRendered(top) ? FLAG.hidden : 0;
    return { index: -1, children: [top], next: 0, state: OPEN, folds: false, passed, cursor: "", naming: this.#copying > 0, gap: null, resumes: false };
  }

  /** @param {Element} top */
  #walk(top) {
    const levels = [this.#topLevel(top)];
    for (let level; (level = levels.at(-1)); ) {
      const node = level.children[level.next++];
      const isText = node instanceof Text;
      if (!node) {
        levels.pop();
      } else if (isText && !/[^ \t\n\r\f]/.test(node.data)) {
        if (!level.gap && node.data) this.facts.push(newFact(level.index, 0, 0, "", level.passed & FLAG.pre ? node.data.slice(0, 200) : " "));
      } else if (isText || (node instanceof Element && !UNRENDERED.has(safe(node).localName))) {
        const before = this.#copying ? undefined : this.watcher?.known.get(node);
        const state = this.#copying ? (this.facts.length > this.#copying ? FOLDED : OPEN) : this.folding.decide(node, level, before, this.facts.length);
        const unseen = before === FOLDED || (before === undefined && level.passed & FLAG.unseen) ? FLAG.unseen : 0;
        const news = this.folding.dirty.has(node) ? FLAG.dirty : (level.passed & FLAG.dirty) | (level.passed & FLAG.dirty ? 0 : unseen);
        if (state === FOLDED) {
          this.#fold(node, level, this.comparing && before === undefined && !unseen);
        } else if (isText) {
          this.#text(node, level, news);
        } else {
          const inner = this.#element(node, level, state, news | (before === PATH && state === OPEN ? FLAG.unseen : 0));
          if (!inner) continue;
          inner.passed = (inner.passed & ~FLAG.unseen) | news;
          levels.push(inner);
        }
        if (before !== state && (level.folds || state === FOLDED) && !this.#copying) this.watcher?.known.set(node, state);
      }
    }
  }

  /**
   * @param {Node} node
   * @param {Level} level
   * @param {boolean} isNew
   */
  #fold(node, level, isNew) {
    if (!level.gap || Boolean(level.gap.f) !== isNew) {
      const element = node instanceof Element ? safe(node) : null;
      const kind = element?.getAttribute("role") ?? element?.localName ?? "";
      level.gap = newFact(level.index, idOf(node), isNew ? FLAG.dirty : 0, "#gap", kind);
      this.facts.push(level.gap);
      this.folded ||= !(node instanceof HTMLOptionElement);
    }
    // A comparison shows no counts, and a long list is counted by its items.
    const inside = !this.comparing && level.children.length <= LONG_LIST && node instanceof Element ? safe(node).getElementsByTagName("*").length : 0;
    level.gap.n += 1;
    level.gap.g += 1 + inside;
  }

  /**
   * @param {Text} node
   * @param {Level} level
   * @param {number} news
   */
  #text(node, level, news) {
    const place = level.folds && this.watcher ? this.folding.place(boxOf(node)) : level.passed & (FLAG.onScreen | FLAG.near);
    const [fact, text] = [newFact(level.index, idOf(node), place | news, ""), node.data];
    const long = text.length > this.scope.longest && !(level.passed & FLAG.pre);
    setText(fact, long ? text.replace(/\s+/g, " ") : text, this.scope.longest);
    this.facts.push(fact);
    level.gap = null;
  }

  /**
   * Lists an element, and gives the level for its children. Null if it is not rendered.
   * @param {Element} element
   * @param {Level} level
   * @param {number} state
   * @param {number} news
   * @returns {Level | null}
   */
  #element(element, level, state, news) {
    const plain = safe(element);
    const tag = plain.localName;
    const style = getComputedStyle(element);
    const display = style.display;
    const inSelect = tag === "option" || tag === "optgroup";
    // Each read of a style costs as much as the rest of an element's facts, so none is made twice or in vain.
    const clips = display !== "inline" && style.overflowY !== "visible";
    const unrendered = display === "none" || display === "" || (!this.#copying && ((!this.scope.inert && plain.hasAttribute("inert")) || (clips && !inSelect && isCollapsed(element, style))));
    const wanted = this.#copying || this.targetPath.has(element) || this.#lead.has(element);
    if (unrendered && !wanted && !this.#isUsedUnseen(element) && !(tag === "area" && plain.hasAttribute("href"))) return null;
    const cursor = style.cursor;
    if (SHAPES.has(tag) && !wanted && cursor === level.cursor && !plain.matches("[role], [aria-label], [tabindex], [onclick], :has(> title)") && !listening.has(element)) return null;

    const fact = newFact(level.index, idOf(element), news | (level.passed & FLAG.hidden), tag);
    if (unrendered && tag !== "area") fact.f |= FLAG.hidden;
    if (display !== "inline" && display !== "contents" && !display.startsWith("ruby")) fact.f |= /^(inline|math)/.test(display) ? FLAG.boxed : FLAG.block;
    if (style.visibility !== "visible") fact.f |= FLAG.invisible;
    if (cursor !== level.cursor && INVITING_CURSORS.has(cursor)) fact.f |= FLAG.pointer;
    if (style.getPropertyValue("white-space-collapse") !== "collapse") fact.f |= FLAG.pre;
    if (!this.#copying) fact.f |= this.#standing(element, fact);
    if (clips && !this.#copying && fact.f & (FLAG.block | FLAG.boxed) && tag !== "textarea" && tag !== "select" && scrollsItself(element, style)) {
      addMore(fact, "scroll", scrollPosition(element));
    }
    describeAttributes(element, fact, this.scope.reading || (!(plain.firstChild instanceof Text) && (level.naming || NAMED_BY_CONTENT.has(tag) || !plain.firstChild || (fact.f & (FLAG.pointer | FLAG.listens)) !== 0)));
    if (LABELABLE.has(tag) || inSelect) {
      describeField(element, fact, this.scope.longest);
      if (plain.matches(":disabled")) fact.f |= FLAG.disabled;
    }
    if (plain.hasAttribute("contenteditable") && element instanceof HTMLElement && safe(element).isContentEditable) {
      if (!element.parentElement?.isContentEditable) fact.f |= FLAG.editable;
    } else if (tag === "body" && element === doc.body && doc.designMode === "on") {
      fact.f |= FLAG.editable;
    }
    const isTyped = tag === "input" ? !UNTYPED.test(fact.a?.type ?? "") : tag === "textarea" || fact.f & FLAG.editable || fact.a?.role === "textbox";
    if (isTyped) describeConcealment(element, style, fact);
    if (isTyped || tag === "select") describeNeighbours(element, fact);
    const isLead = this.#lead.has(element);
    if (tag === "tr" && (level.gap || level.resumes) && !isLead && element instanceof HTMLTableRowElement) describeRowsAbove(element, fact);
    const naming = level.naming || NAMED_BY_CONTENT.has(tag) || (fact.f & FLAG.pointer) !== 0 || (fact.a?.role !== undefined && NAMED_ROLE.test(fact.a.role));
    if (naming && !CHILDLESS.has(tag)) describeGenerated(element, fact);
    if (fact.a || LABELABLE.has(tag)) this.#relate(element, fact);

    // Measuring is slow. What flows inside a small element is small too, and lies where that does.
    const isEnclosed = !level.folds && level.index >= 0 && !clips && (display === "inline" || display === "table-cell");
    const mayBeAimedAt = naming !== level.naming || !plain.firstChild || (fact.f & FLAG.listens) !== 0 || fact.a !== undefined;
    const box = !this.#copying && (this.scope.boxes || (this.watcher && (mayBeAimedAt || !isEnclosed))) ? this.#measure(element, fact) : null;
    if (!box) fact.f |= level.passed & (FLAG.onScreen | FLAG.near);
    // Without a watcher no box is measured that would give a sign.
    const looksCloser = this.scope.reading || (!this.watcher && fact.f & FLAG.block);
    if (!this.#copying && (looksCloser || mayBeFaint(element, style, box)) && isFaint(element, style)) fact.f |= FLAG.faint;

    level.gap = null;
    level.resumes = isLead;
    const children = this.#childrenOf(element, tag, display !== "inline" && style.contentVisibility === "hidden");
    const folds = state === PATH || isLead || (!this.#copying && !isEnclosed && this.folding.folds(element, display));
    const passed = fact.f & (FLAG.hidden | FLAG.pre | FLAG.onScreen | FLAG.near);
    return { index: this.facts.push(fact) - 1, children, next: 0, state, folds, passed, cursor, naming, gap: null, resumes: isLead };
  }

  /**
   * The flags for where an element stands, in the page and in this gathering.
   * @param {Element} element
   * @param {Fact} fact
   */
  #standing(element, fact) {
    let flags = 0;
    if (element === this.#focused) flags |= FLAG.focused;
    if (element === this.#modal) flags |= FLAG.modal;
    if (this.#lead.has(element)) flags |= FLAG.lead;
    else if (element === this.root) flags |= FLAG.root;
    if (listening.has(element)) flags |= FLAG.listens;
    if (fact.f & FLAG.block && isRepeated(element)) flags |= FLAG.repeated;
    if (this.scope.mark !== null && safe(element).matches(this.scope.mark)) flags |= FLAG.marked;
    return flags;
  }

  /**
   * @param {Element} element
   * @param {Fact} fact
   */
  #measure(element, fact) {
    const box = boxOf(fact.t === "option" ? (element.closest("select") ?? element) : fact.f & FLAG.hidden ? (flatParent(element) ?? element) : element);
    fact.f |= this.folding.place(box);
    restingSince(element, box, this.#now);
    if (this.scope.boxes) fact.r = [box.x, box.y, box.width, box.height].map((length) => Math.max(-1e9, Math.min(1e9, Math.round(length))));
    if (this.scope.boxes && fact.t === "iframe") addMore(fact, "inset", [element.clientLeft, element.clientTop]);
    return box;
  }

  /**
   * A hidden input that is still used: through its label, or by being given files.
   * @param {Element} element
   */
  #isUsedUnseen(element) {
    if (!(element instanceof HTMLInputElement)) return false;
    const ticks = element.type === "checkbox" || element.type === "radio";
    return element.type === "file" || (ticks && this.#labelIndex.of(element).some((label) => label.checkVisibility({ visibilityProperty: true })));
  }

  /**
   * @param {Element} element
   * @param {Fact} fact
   */
  #relate(element, fact) {
    /** @type {(key: string, elements: Element[]) => void} */
    const copy = (key, elements) => {
      if (elements.length > 0) addMore(fact, key, elements.map(idOf));
      for (const other of elements) this.#labels.add(other);
    };
    const attributes = fact.a ?? {};
    if ("aria-labelledby" in attributes) copy("labelledby", referredBy(element, "aria-labelledby", "ariaLabelledByElements"));
    if (LABELABLE.has(fact.t)) copy("labels", this.#labelIndex.of(element));
    if ("aria-owns" in attributes) addMore(fact, "owns", referredBy(element, "aria-owns", "ariaOwnsElements").map(idOf));
    if ((attributes["aria-invalid"] ?? "false") !== "false" || fact.f & FLAG.invalid) {
      const errors = referredBy(element, "aria-errormessage", "ariaErrorMessageElements");
      copy("errors", errors.length > 0 || fact.f & FLAG.invalid ? errors : referredBy(element, "aria-describedby", "ariaDescribedByElements"));
    }
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {boolean} hidesContent
   * @returns {Node[]}
   */
  #childrenOf(element, tag, hidesContent) {
    const leading = this.#copying ? undefined : this.#lead.get(element);
    if (leading && this.outside.has(element)) return [leading];
    if (CHILDLESS.has(tag) || (!leading && hidesContent)) return [];
    const children = flatChildren(element);
    const root = children[0] && safe(children[0]).parentNode;
    if (root instanceof ShadowRoot) this.#shadowRoots.push(root);
    if (leading) return children.slice(Math.max(0, children.indexOf(leading)));
    const closed = tag === "details" && element instanceof HTMLDetailsElement && !element.open;
    return closed ? children.filter((child) => child instanceof Element && safe(child).localName === "summary").slice(0, 1) : children;
  }
}

/** @param {Scope} scope */
function gather(scope) {
  return new Gathering(scope).run();
}
