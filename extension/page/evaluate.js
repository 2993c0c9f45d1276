// Runs the agent's function in the page's own world, and gives its result as JSON whatever that is.
(async function (/** @type {unknown} */ given, /** @type {Element | undefined} */ element) {
  const result = await (typeof given === "function" ? given(element) : given);
  /** @type {unknown[]} */
  const ancestors = [];
  return JSON.stringify(result, function (_, value) {
    if (
      typeof value === "bigint" ||
      typeof value === "symbol" ||
      (typeof value === "number" && !Number.isFinite(value))
    )
      return String(value);
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Element) return `<${value.localName}${value.id ? ` id="${value.id}"` : ""}>`;
    if (value instanceof Node) return `[${value.nodeName}]`;
    if (value instanceof Error || value instanceof RegExp) return String(value);
    if (value === window) return "[window]";
    // Each level holds a value and what stands in for it, which is what its children see as `this`.
    ancestors.length = ancestors.lastIndexOf(this) + 1;
    if (ancestors.includes(value)) return "[circular]";
    const plain =
      value instanceof Map || value instanceof Set || value instanceof NodeList || value instanceof HTMLCollection
        ? [...value]
        : value;
    ancestors.push(value, plain);
    return plain;
  });
});
