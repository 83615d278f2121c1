// A spec's tree: text, arrays and Maps. Objects would reorder groups that are called 2 and 1.

export const isMap = (node) => node instanceof Map;

/** In JSON, a Map travels as {pairs}. */
export function packed(node) {
  if (isMap(node)) return { pairs: [...node].map(([key, value]) => [key, packed(value)]) };
  return Array.isArray(node) ? node.map(packed) : node;
}

export function unpacked(node) {
  if (node?.pairs) return new Map(node.pairs.map(([key, value]) => [key, unpacked(value)]));
  return Array.isArray(node) ? node.map(unpacked) : node;
}

export const same = (a, b) => JSON.stringify(packed(a)) === JSON.stringify(packed(b));

export const startsWith = (path, start) => start.every((step, index) => step === path[index]);

/** As in the schema, one text counts as a list of one. */
export function get(node, ...path) {
  for (const step of path) {
    if (isMap(node)) node = node.get(step);
    else if (Array.isArray(node)) node = node[step];
    else if (step !== 0) return undefined;
  }
  return node;
}

/** A copy with `value` at `path`, or without that key if `value` is null. */
export function put(node, path, value) {
  const [step, ...rest] = path;
  const inner = rest.length ? put(get(node, step), rest, value) : value;
  if (typeof step === "number") return Array.isArray(node) ? node.with(step, inner) : inner;
  const copy = new Map(isMap(node) ? node : []);
  if (inner === null) copy.delete(step);
  else copy.set(step, inner);
  return copy;
}

/**
 * `after`, spelt as in `typed` wherever it has not changed. `before` is what the form makes of
 * `typed`: the same in meaning, but with keys in the form's order and `[a]` written as `a`.
 */
export function asTyped(typed, before, after) {
  if (same(before, after)) return typed;
  if (![typed, before, after].every(isMap)) return after;
  const shared = (one, other) => [...one.keys()].filter((key) => other.has(key));
  const reordered = !same(shared(before, after), shared(after, before));
  const keys = reordered ? [] : shared(typed, after);
  [...after.keys()].forEach((key, index, wanted) => {
    if (!keys.includes(key)) keys.splice(keys.indexOf(wanted[index - 1]) + 1, 0, key);
  });
  const entry = (key) =>
    before.has(key) ? asTyped(typed.get(key), before.get(key), after.get(key)) : after.get(key);
  return new Map(keys.map((key) => [key, entry(key)]));
}

/** YAML without the server, and so without comments. */
export function plainYaml(node, indent = "") {
  if (node === null) return '""';
  if (Array.isArray(node)) return `[${node.map((item) => plainYaml(item, null)).join(", ")}]`;
  if (!isMap(node)) return /^[\w.][\w. -]*$/.test(node) ? node : JSON.stringify(node);
  if (indent === null || !node.size) {
    const pairs = [...node].map((pair) => pair.map((part) => plainYaml(part, null)).join(": "));
    return `{${pairs.join(", ")}}`;
  }
  const lines = [...node].map(([key, value]) => {
    const gap = isMap(value) && value.size ? "\n" : " ";
    return `${indent}${plainYaml(key)}:${gap}${plainYaml(value, `${indent}  `)}`;
  });
  return lines.join("\n");
}

/** A short reading of any value. */
export function inWords(node) {
  if (isMap(node)) return [...node].map(([key, value]) => `${key}: ${inWords(value)}`).join("; ");
  return Array.isArray(node) ? node.map(inWords).join(", ") : (node ?? "");
}

/** Every key and every value in a tree. */
export function textsIn(node) {
  if (isMap(node) || Array.isArray(node)) return [...node].flatMap(textsIn);
  return node ? [node] : [];
}

/** The parts of a text such as "19, 20", "19 20" or "Q1; Q2". */
export const valuesIn = (text) => text.split(/\s*[,;]\s*|(?<=\d) +(?=[-−]?\d)/).filter(Boolean);

export const couldBeSeveral = (node) => typeof node === "string" && valuesIn(node).length > 1;

/** As an item of a list in the form: text that is known to be one value. */
export const asWhole = (node) => (couldBeSeveral(node) ? { whole: node } : node);

/** Whether this is among the rules that are registered before there is a file. */
export const isPlanned = (path) => path[0] === "plan" || path[2] === "data";
