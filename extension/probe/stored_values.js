// The keys and values of IndexedDB as JSON, in the encoding of Playwright's storage states.

/** @type {Record<string, new (buffer: ArrayBuffer) => ArrayBufferView>} */
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

const NAMED_VALUES = new Map(
  Object.entries({ undefined: undefined, null: null, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 }),
);

/** Each level takes three when it is encoded, and the server reads JSON only 128 deep. */
const DEEPEST_VALUE = 40;

/** Its message names what the encoding has no form for. */
class UnsavableValue extends Error {}

/**
 * A record's member: `name` if JSON holds the value as it is, and else the same with `Encoded`.
 * @param {"key" | "value"} name
 * @param {unknown} whole
 */
function encodedMember(name, whole) {
  /** @type {Map<unknown, number>} */
  const ids = new Map();
  let isPlain = true;

  /** @type {(value: any, depth: number) => unknown} */
  const encode = (value, depth) => {
    if (typeof value === "string" && !value.isWellFormed()) throw new UnsavableValue("a string that is not Unicode");
    if (depth > DEEPEST_VALUE) throw new UnsavableValue(`over ${DEEPEST_VALUE} levels of nesting`);
    const isObject = typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
    const special = isObject || Array.isArray(value) ? undefined : encodedLeaf(value);
    if (special || ids.has(value)) {
      isPlain &&= value === null;
      return special ?? { ref: ids.get(value) };
    }
    if (typeof value !== "object") return value;

    const id = ids.size + 1;
    ids.set(value, id);
    const inner = (/** @type {unknown} */ item) => encode(item, depth + 1);
    const pair = (/** @type {unknown[]} */ [key, item]) => ({ k: inner(key), v: inner(item) });
    if (isObject) return { o: Object.entries(value).map(pair), id };
    if (Array.isArray(value)) {
      const isDense = Object.keys(value).length === value.length;
      if (!isDense) throw new UnsavableValue("an array with holes or named members");
      return { a: value.map(inner), id };
    }
    isPlain = false;
    if (value instanceof Map) return { m: [...value].map(pair), id };
    if (value instanceof Set) return { s: [...value].map(inner), id };
    throw new UnsavableValue(`a ${value[Symbol.toStringTag] ?? value.constructor.name} object`);
  };

  const encoded = encode(whole, 0);
  return isPlain ? { [name]: whole } : { [`${name}Encoded`]: encoded };
}

/**
 * The form of a value that holds no others, unless it is its own.
 * @param {unknown} value
 */
function encodedLeaf(value) {
  for (const [v, named] of NAMED_VALUES) if (Object.is(value, named)) return { v };
  if (typeof value === "bigint") return { bi: String(value) };
  if (typeof value !== "object") return undefined;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack ?? "" } };
  if (value instanceof ArrayBuffer) return { ab: { b: new Uint8Array(value).toBase64() } };
  const k = Object.keys(TYPED_ARRAYS).find((kind) => value instanceof TYPED_ARRAYS[kind]);
  if (!k || !ArrayBuffer.isView(value)) return undefined;
  return { ta: { b: new Uint8Array(value.buffer, value.byteOffset, value.byteLength).toBase64(), k } };
}

/**
 * A record's key or value. Throws on what Playwright would not have written.
 * @param {Record<string, unknown>} record
 * @param {"key" | "value"} name
 */
function decodedMember(record, name) {
  /** @type {Map<number, unknown>} */
  const seen = new Map();

  /** @type {(form: any) => any} */
  const decode = (form) => {
    if (typeof form !== "object" || form === null) return form;
    const [tag, items] = containerOf(form);
    if (!items) return "ref" in form ? seen.get(form.ref) : decodedLeaf(form);
    /** @type {any} */
    const made = { a: [], o: {}, m: new Map(), s: new Set() }[tag];
    seen.set(form.id ?? seen.size + 1, made);
    while (items.length > 0) {
      const first = decode(items.pop());
      if (tag === "a") made.push(first);
      else if (tag === "s") made.add(first);
      else if (tag === "m") made.set(first, decode(items.pop()));
      // To assign would take `__proto__` for the prototype.
      else Object.defineProperty(made, first, { value: decode(items.pop()), enumerable: true, configurable: true });
    }
    return made;
  };

  return name in record ? record[name] : decode(record[`${name}Encoded`]);
}

/**
 * A container's tag, and its items or its keys and values in turn, the last first.
 * Playwright's later releases write `[tag, ...items]`, and read both forms.
 * @param {any} form
 * @returns {[string, unknown[] | undefined]}
 */
function containerOf(form) {
  if (Array.isArray(form)) return [form[0], form.slice(1).reverse()];
  const tag = ["a", "o", "m", "s"].find((known) => known in form) ?? "";
  const flat = (/** @type {any} */ item) => (tag === "o" || tag === "m" ? [item.k, item.v] : [item]);
  return [tag, form[tag]?.flatMap(flat).reverse()];
}

/** @param {any} form */
function decodedLeaf(form) {
  if (NAMED_VALUES.has(form.v)) return NAMED_VALUES.get(form.v);
  if ("d" in form) return new Date(form.d ?? NaN);
  if ("bi" in form) return BigInt(form.bi);
  if ("r" in form) return new RegExp(form.r.p, form.r.f);
  if ("e" in form) return Object.assign(new Error(form.e.m), { name: form.e.n, stack: form.e.s });
  if ("ab" in form) return Uint8Array.fromBase64(form.ab.b).buffer;
  return new TYPED_ARRAYS[form.ta.k](Uint8Array.fromBase64(form.ta.b).buffer);
}
