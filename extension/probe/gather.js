// Walks the rendered tree and lists its facts. On a large page it passes over what is far from the viewport, so that
// the cost follows what is returned. It does not recurse: a script can nest elements deeper than any stack.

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
 * @property {boolean} reading Adds what the reading of text needs: classes, and what is too faint to see.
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
 */

/** A page with up to this many elements is gathered whole. */
const SMALL_PAGE = 2500;

/** A limit above this asks for everything. */
const WHOLE = 100_000;

/** How many options of a select are listed unless it is the scope itself. */
const OPTIONS_SHOWN = 25;

/** Long runs of siblings are measured at the ends of blocks of this many. */
const BLOCK = 32;

const UNRENDERED = new Set("script style template noscript head link meta title desc defs symbol datalist source track".split(" "));
const CHILDLESS = new Set("input textarea iframe frame video audio progress meter img br".split(" "));
const NAMED_BY_CONTENT = new Set("a button summary label legend caption h1 h2 h3 h4 h5 h6".split(" "));
const LABELABLE = new Set("input select textarea button meter progress output".split(" "));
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
  /** Elements to open wherever they are, and the ancestors that lead to them. */
  #pinned = new Set();
  #onPath = new Set();
  #dirty = new Set();
  /** The ancestors of where the gathering starts, each with the child that leads there. */
  #lead = /** @type {Map<Node, Node>} */ (new Map());
  /** Elements that name others, which are copied after the tree. */
  #labels = /** @type {Set<Element>} */ (new Set());
  #labelIndex = new LabelIndex();
  #shadowRoots = /** @type {Node[]} */ ([]);
  #copying = false;
  #focused = focusedElement();
  #modal = topModal();
  #now = performance.now();
  #width = innerWidth;
  #height = innerHeight;

  /** @param {Scope} scope */
  constructor(scope) {
    this.scope = scope;
    const earlier = scope.extent === "changes" ? watchers.get(scope.agent) : undefined;
    this.comparing = earlier !== undefined;
    this.watcher = earlier ?? (scope.extent === "stream" ? null : new Watcher(scope.agent));
    this.scrolled = Boolean(earlier?.takeScrolled()) || scope.scrolled;
    this.large = this.watcher !== null && doc.getElementsByTagName("*").length > SMALL_PAGE;
    this.target = scope.root === null ? null : nodeOf(scope.root);
    const around = scope.around === null ? undefined : nodesById.get(scope.around)?.deref();
    this.root = around && flatPath(this.target).includes(around) ? around : this.target;
    this.limit = scope.limit;
  }

  run() {
    const { scope, watcher } = this;
    const path = flatPath(scope.from === null ? this.root : nodeOf(scope.from));
    if (this.root && !path.includes(this.root)) throw gone();
    path.forEach((node, index) => index > 0 && this.#lead.set(node, /** @type {Node} */ (path[index - 1])));
    this.outside = new Set(flatPath(this.root).slice(1));
    this.targetPath = new Set(flatPath(this.target));

    if (watcher && this.comparing) this.#dirty = watcher.takeDirty();
    if (this.large) for (const element of overlays()) this.#pin(element, false);
    if (this.large && !this.comparing) {
      for (const element of outlineHeadings()) this.#pin(element, true);
      for (const element of outlineRegions()) this.#pin(element, false);
    }
    for (const element of this.#dirty) this.#pin(element, true);

    const top = path.at(-1) ?? doc.documentElement;
    if (top instanceof Element) this.#walk(top);
    this.#copying = true;
    for (const label of this.#labels) {
      this.limit = this.facts.length + 300;
      this.#walk(label);
    }

    if (watcher && !this.comparing) {
      unwatch(scope);
      watchers.set(scope.agent, watcher);
    }
    watcher?.renew();
    if (this.folded) for (const root of [document, ...this.#shadowRoots]) watcher?.observe(root);
    return { doc: docId, url: location.href, title: doc.title, nodes: this.facts, scroll: scrollPosition(pageScroller()), scrolled: this.scrolled };
  }

  /**
   * @param {Node} node
   * @param {boolean} whole
   */
  #pin(node, whole) {
    if (whole) this.#pinned.add(node);
    for (const above of flatPath(node)) this.#onPath.add(above);
  }

  /** @param {Element} top */
  #walk(top) {
    const passed = this.#copying && !isRendered(top) ? FLAG.hidden : 0;
    /** @type {Level[]} */
    const levels = [{ index: -1, children: [top], next: 0, state: OPEN, folds: false, passed, cursor: "", naming: this.#copying, gap: null }];
    for (let level; (level = levels.at(-1)); ) {
      const node = level.children[level.next++];
      if (!node) {
        levels.pop();
      } else if (node instanceof Text && !/[^ \t\n\r\f]/.test(node.data)) {
        if (!level.gap && node.data) this.facts.push({ p: level.index, x: level.passed & FLAG.pre ? node.data.slice(0, 200) : " ", f: 0 });
      } else if (node instanceof Text || (node instanceof Element && !UNRENDERED.has(safe(node).localName))) {
        const before = this.#copying ? undefined : this.watcher?.known.get(node);
        const state = this.#decide(node, level, before);
        const unseen = before === FOLDED || (before === undefined && level.passed & FLAG.unseen) ? FLAG.unseen : 0;
        const news = this.#dirty.has(node) ? FLAG.dirty : (level.passed & FLAG.dirty) | (level.passed & FLAG.dirty ? 0 : unseen);
        if (state === FOLDED) {
          this.#fold(node, level, this.comparing && before === undefined && !unseen);
        } else if (node instanceof Text) {
          this.#text(node, level, news);
        } else {
          const inner = this.#element(node, level, state, news | (before === PATH && state === OPEN ? FLAG.unseen : 0));
          if (!inner) continue;
          inner.passed = (inner.passed & ~FLAG.unseen) | news;
          levels.push(inner);
        }
        if (before !== state && level.folds && !this.#copying) this.watcher?.known.set(node, state);
      }
    }
  }

  /**
   * @param {Node} node
   * @param {Level} level
   * @param {number | undefined} before How the last look treated it.
   */
  #decide(node, level, before) {
    const count = this.facts.length;
    if (this.#pinned.has(node) || this.#lead.has(node) || (!this.#copying && this.targetPath?.has(node))) return OPEN;
    const otherwise = this.#onPath.has(node) || before === PATH ? PATH : FOLDED;
    if (before === OPEN) return OPEN;
    if (count > (this.#copying ? 1 : 2) * this.limit) return otherwise;
    if (node instanceof HTMLOptionElement && level.next > OPTIONS_SHOWN && this.#shortensOptions(node)) return FOLDED;
    if (!level.folds || this.#copying) return OPEN;
    const full = count > this.limit;
    if (!this.watcher) return full ? FOLDED : OPEN;
    if (before !== undefined && !this.scrolled) return otherwise;
    const isNew = this.comparing && before === undefined && level.state === OPEN && !(level.passed & (FLAG.unseen | FLAG.dirty));
    if (!full && level.state === OPEN && (isNew || !this.large)) return OPEN;
    return this.#isFar(node, level, full ? 0 : 1) ? otherwise : OPEN;
  }

  /** @param {HTMLOptionElement} option */
  #shortensOptions(option) {
    const select = option.closest("select");
    const options = select?.options.length ?? 0;
    const wanted = this.scope.limit > WHOLE || (select && (select === this.root || this.#lead.has(select)));
    return !wanted && options > OPTIONS_SHOWN && option.index >= OPTIONS_SHOWN;
  }

  /** The end of the run of siblings that is known to be far, and the list that it belongs to. */
  #farUntil = { children: /** @type {Node[]} */ ([]), end: 0 };

  /**
   * @param {Node} node
   * @param {Level} level
   * @param {number} margin In screens.
   */
  #isFar(node, level, margin) {
    if (this.#farUntil.children === level.children && level.next < this.#farUntil.end) return true;
    const side = this.#side(node, margin);
    const last = level.children.length > 8 * BLOCK && side !== 0 ? level.children.slice(level.next + BLOCK, level.next + BLOCK + 2) : [];
    if (last.some((other) => other instanceof Element && this.#side(other, margin) === side)) {
      this.#farUntil = { children: level.children, end: level.next + BLOCK };
    }
    return side !== 0;
  }

  /**
   * On which side of the viewport and its margin a node lies: 0 for inside it, or for having no box at all.
   * @param {Node} node
   * @param {number} margin
   */
  #side(node, margin) {
    const box = boxOf(node);
    if (!(box.width || box.height || box.x || box.y)) return 0;
    if (box.top > this.#height * (1 + margin)) return 1;
    if (box.left > this.#width * (1 + margin)) return 2;
    if (box.right < -this.#width * margin) return 3;
    if (box.bottom >= -this.#height * margin) return 0;
    // Content may overflow a box of fixed height, as it does in `#app { height: 100% }`.
    return node instanceof Element && box.top + safe(node).scrollHeight >= -this.#height * margin ? 0 : 4;
  }

  /**
   * @param {Node} node
   * @param {Level} level
   * @param {boolean} isNew
   */
  #fold(node, level, isNew) {
    const element = node instanceof Element ? safe(node) : null;
    if (!level.gap || Boolean(level.gap.f) !== isNew) {
      const kind = element?.getAttribute("role") ?? element?.localName ?? "";
      level.gap = { p: level.index, i: idOf(node), t: "#gap", x: kind, n: 0, g: 0, f: isNew ? FLAG.dirty : 0 };
      this.facts.push(level.gap);
      this.folded ||= !(node instanceof HTMLOptionElement);
    }
    // A comparison shows no counts, and a long list is counted by its items.
    const inside = element && !this.comparing && level.children.length <= 8 * BLOCK ? element.getElementsByTagName("*").length : 0;
    level.gap.n = (level.gap.n ?? 0) + 1;
    level.gap.g = (level.gap.g ?? 0) + 1 + inside;
  }

  /**
   * @param {Text} node
   * @param {Level} level
   * @param {number} news
   */
  #text(node, level, news) {
    const place = level.folds && this.watcher ? this.#place(boxOf(node)) : level.passed & (FLAG.onScreen | FLAG.near);
    /** @type {Fact} */
    const fact = { p: level.index, i: idOf(node), f: place | news };
    const long = node.data.length > this.scope.longest && !(level.passed & FLAG.pre);
    setText(fact, long ? node.data.replace(/\s+/g, " ") : node.data, this.scope.longest);
    this.facts.push(fact);
    level.gap = null;
  }

  /** @param {DOMRect} box */
  #place(box) {
    const within = (/** @type {number} */ margin) =>
      box.bottom > -this.#height * margin && box.top < this.#height * (1 + margin) && box.right > -this.#width * margin && box.left < this.#width * (1 + margin);
    return within(0) ? FLAG.onScreen | FLAG.near : within(1) ? FLAG.near : 0;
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
    const unrendered = display === "none" || display === "" || (!this.#copying && (plain.hasAttribute("inert") || (!inSelect && isCollapsed(element, style))));
    const wanted = this.#copying || this.targetPath?.has(element) || this.#lead.has(element);
    if (unrendered && !wanted && !this.#isUsedUnseen(element) && !(tag === "area" && plain.hasAttribute("href"))) return null;
    const cursor = style.cursor;
    if (SHAPES.has(tag) && !wanted && cursor === level.cursor && !plain.matches("[role], [aria-label], [tabindex], [onclick], :has(> title)") && !listening.has(element)) return null;

    /** @type {Fact} */
    const fact = { i: idOf(element), t: tag, f: news | (level.passed & FLAG.hidden) };
    if (level.index >= 0) fact.p = level.index;
    if (unrendered && tag !== "area") fact.f |= FLAG.hidden;
    if (display !== "inline" && display !== "contents" && !display.startsWith("ruby")) fact.f |= /^(inline|math)/.test(display) ? FLAG.boxed : FLAG.block;
    if (style.visibility !== "visible") fact.f |= FLAG.invisible;
    if (cursor !== level.cursor && INVITING_CURSORS.has(cursor)) fact.f |= FLAG.pointer;
    if (style.getPropertyValue("white-space-collapse") !== "collapse") fact.f |= FLAG.pre;
    if (!this.#copying) fact.f |= this.#standing(element, style, fact);
    describeAttributes(element, fact, this.scope.reading || (!(plain.firstChild instanceof Text) && (level.naming || NAMED_BY_CONTENT.has(tag) || !plain.firstChild || (fact.f & (FLAG.pointer | FLAG.listens)) !== 0)));
    if (LABELABLE.has(tag) || inSelect) {
      describeField(element, style, fact, this.scope.longest);
      if (plain.matches(":disabled")) fact.f |= FLAG.disabled;
    }
    if (element instanceof HTMLElement && plain.hasAttribute("contenteditable") && safe(element).isContentEditable) {
      if (!element.parentElement?.isContentEditable) fact.f |= FLAG.editable;
    } else if (element === doc.body && doc.designMode === "on") {
      fact.f |= FLAG.editable;
    }
    const naming = level.naming || NAMED_BY_CONTENT.has(tag) || (fact.f & FLAG.pointer) !== 0 || /button|link|tab$|item|option|heading|check|radio|switch/.test(fact.a?.role ?? "");
    if (naming && !CHILDLESS.has(tag)) describeGenerated(element, fact);
    this.#relate(element, fact);

    level.gap = null;
    const folds = state === PATH || this.#lead.has(element) || (!this.#copying && this.#isLarge(element, display));
    const passed = fact.f & (FLAG.hidden | FLAG.pre | FLAG.onScreen | FLAG.near);
    const children = this.#childrenOf(element, tag, style);
    return { index: this.facts.push(fact) - 1, children, next: 0, state, folds, passed, cursor, naming, gap: null };
  }

  /**
   * The flags for where an element stands, in the page and in this gathering.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Fact} fact
   */
  #standing(element, style, fact) {
    let flags = 0;
    if (element === this.#focused) flags |= FLAG.focused;
    if (element === this.#modal) flags |= FLAG.modal;
    if (this.#lead.has(element)) flags |= FLAG.lead;
    else if (element === this.root) flags |= FLAG.root;
    if (listening.has(element)) flags |= FLAG.listens;
    if (fact.f & FLAG.block && isRepeated(element)) flags |= FLAG.repeated;
    if (this.scope.reading && isFaint(element, style)) flags |= FLAG.faint;
    if (this.scope.mark !== null && safe(element).matches(this.scope.mark)) flags |= FLAG.marked;
    if (fact.f & (FLAG.block | FLAG.boxed) && style.overflowY !== "visible" && fact.t !== "textarea" && fact.t !== "select" && scrollsItself(element, style)) {
      addMore(fact, "scroll", scrollPosition(element));
    }
    if (this.watcher || this.scope.boxes) {
      const box = boxOf(fact.t === "option" ? (element.closest("select") ?? element) : fact.f & FLAG.hidden ? (flatParent(element) ?? element) : element);
      flags |= this.#place(box);
      restingSince(element, box, this.#now);
      if (this.scope.boxes) fact.r = [box.x, box.y, box.width, box.height].map((length) => Math.max(-1e9, Math.min(1e9, Math.round(length))));
      if (this.scope.boxes && fact.t === "iframe") addMore(fact, "inset", [element.clientLeft, element.clientTop]);
    }
    return flags;
  }

  /**
   * @param {Element} element
   * @param {string} display
   */
  #isLarge(element, display) {
    if (this.scope.limit > WHOLE) return false;
    const { scrollHeight, scrollWidth } = safe(element);
    if (scrollHeight > 0) return scrollHeight > this.#height || scrollWidth > 2 * this.#width;
    return display !== "inline" || boxOf(element).height > this.#height;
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
    if (LABELABLE.has(fact.t ?? "")) copy("labels", this.#labelIndex.of(element));
    if ("aria-owns" in attributes) addMore(fact, "owns", referredBy(element, "aria-owns", "ariaOwnsElements").map(idOf));
    if ((attributes["aria-invalid"] ?? "false") !== "false" || fact.f & FLAG.invalid) {
      const errors = referredBy(element, "aria-errormessage", "ariaErrorMessageElements");
      copy("errors", errors.length > 0 || fact.f & FLAG.invalid ? errors : referredBy(element, "aria-describedby", "ariaDescribedByElements"));
    }
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @returns {Node[]}
   */
  #childrenOf(element, tag, style) {
    const leading = this.#copying ? undefined : this.#lead.get(element);
    if (leading && this.outside?.has(element)) return [leading];
    if (CHILDLESS.has(tag) || (!leading && style.contentVisibility === "hidden")) return [];
    const children = flatChildren(element);
    const root = children[0] && safe(children[0]).parentNode;
    if (root instanceof ShadowRoot) this.#shadowRoots.push(root);
    if (leading) return children.slice(Math.max(0, children.indexOf(leading)));
    const closed = element instanceof HTMLDetailsElement && !element.open;
    return closed ? children.filter((child) => child instanceof Element && safe(child).localName === "summary").slice(0, 1) : children;
  }
}

/** @param {Scope} scope */
function gather(scope) {
  return new Gathering(scope).run();
}
