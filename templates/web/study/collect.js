// From the values of the form, which fill.js describes, to a spec's tree, without blanks.
import { couldBeSeveral, isPlanned, unpacked, valuesIn } from "./trees.js";

/**
 * `places` has every field, with its `path` in the spec and where it is `at` in the values.
 * `faults` are what keeps the values from being a tree at all.
 */
export function collect(layout, values) {
  const collected = { places: [], faults: [] };
  return {
    tree: visit(layout, values, { path: [], at: [], collected }) ?? new Map(),
    ...collected,
  };
}

export const nodeOf = (field, value) =>
  visit(field, value, { path: [], at: [], collected: { places: [], faults: [] } });

/** The values of a field that takes one or several. */
export const itemsOf = ({ field, value }) => [nodeOf(field, value) ?? []].flat();

function visit(field, value, here) {
  here.collected.places.push({ path: here.path, at: here.at, field, columns: here.columns });
  return COLLECTORS[field.kind](field, value, here);
}

const into = (here, path, at, columns = null) => ({
  ...here,
  columns,
  path: [...here.path, ...path],
  at: [...here.at, ...at],
});

export const tidy = (typed) => typed?.replaceAll("\u00a0", " ").trim() || undefined;

function text(field, value) {
  const typed = tidy(value);
  // 1,234 could be either of two numbers, so it stays to be refused.
  const hasDecimalComma =
    /^[-+−]?\d*,\d+ ?%?$/.test(typed) && !/^\D?[1-9]\d{0,2},\d{3}$/.test(typed);
  return field.number && hasDecimalComma ? typed.replace(",", ".") : typed;
}

function list(field, value, here) {
  const items = [];
  for (const [index, item] of (value ?? []).entries()) {
    const own = item?.whole ?? item;
    if (nodeOf(field.item, own) === undefined) continue;
    items.push(visit(field.item, own, into(here, [items.length], [index])));
  }
  if (!items.length) return undefined;
  // Where there is a file, it shows whether such a value occurs.
  if (isPlanned(here.path)) askIfSeveral(value, items, here);
  return field.bare && items.length === 1 && !value.some((item) => item?.whole) ? items[0] : items;
}

function askIfSeveral(value, items, { path, at, collected }) {
  const doubtful = tidy(value.find(couldBeSeveral));
  if (!doubtful) return;
  const split = items.flatMap((item) => (item === doubtful ? valuesIn(item) : item));
  const answers = [
    { label: `${valuesIn(doubtful).length} values`, path, value: split },
    { label: "One value", path, value: items },
  ];
  collected.faults.push({ message: `Is “${doubtful}” one value or several?`, at, answers });
}

/** What a table's hidden columns hold is set aside. */
const inColumns = (value, columns) =>
  columns ? Object.fromEntries(columns.map((key) => [key, value?.[key]])) : value;

function map(field, value, here) {
  const entries = new Map();
  for (const [index, row] of (value?.rows ?? []).entries()) {
    const [name, item] = [tidy(row.name), inColumns(row.value, value.columns)];
    const at = ["rows", index, "name"];
    if (nodeOf(field.item, item) === undefined && (!name || field.sparse)) continue;
    if (!name || entries.has(name)) {
      const message = name ? `Another row is also called '${name}'.` : "This row needs a name.";
      here.collected.faults.push({ message, at: [...here.at, ...at] });
      continue;
    }
    const node = visit(
      field.item,
      item,
      into(here, [name], ["rows", index, "value"], value.columns),
    );
    here.collected.places.push({ ...into(here, [name], at), field: field.name, isName: true });
    entries.set(name, node ?? (field.item.kind === "section" ? new Map() : null));
  }
  return entries.size ? entries : undefined;
}

function section(field, value, here) {
  const entries = new Map();
  for (const [key, inner] of Object.entries(field.fields)) {
    let node = visit(inner, value?.[key], into(here, [key], [key]));
    if (value?.$own?.includes(key) && inner.kind === "map") node ??= new Map();
    if (value?.$own?.includes(key) && inner.kind === "list") node ??= [];
    if (node !== undefined) entries.set(key, node);
  }
  for (const [key, node] of value?.$rest ?? []) entries.set(key, unpacked(node));
  const { shorthand } = field;
  if (shorthand && [...entries.keys()].every((key) => key === shorthand)) {
    const node = visit(field.fields[shorthand], value?.[shorthand], into(here, [], [shorthand]));
    if (!(entries.get(shorthand) instanceof Map)) return node;
  }
  // A study that is still to be typed stays, or the spec would count as a plan.
  return entries.size || field.key ? entries : undefined;
}

function either(field, value, here) {
  const index = value?.chosen ?? field.start;
  const option = field.options[index];
  if (!option) return undefined;
  if (option.kind === "fixed")
    return value?.chosen === index ? (option.value ?? undefined) : undefined;
  const node = visit(option, value?.options[index], into(here, [], ["options", index]));
  if (field.leads && node === undefined) {
    // The default would otherwise apply, although the list shows another choice.
    const message = option.prompt ?? `Fill in: ${option.title}.`;
    here.collected.faults.push({ message, prompt: message, at: [...here.at, "options", index] });
  }
  return node;
}

const COLLECTORS = { text, choice: text, list, map, section, either };
