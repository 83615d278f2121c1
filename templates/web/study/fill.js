// From a spec's tree to the values of the form. By kind of field, a value is:
//   text, choice  the text
//   list          an array of values; a text with commas that is one value is {whole: text}
//   map           {rows: [{name, value}], columns}; `columns` are the keys that a table shows
//   either        {chosen, options}; the options that are not chosen keep what they held
//   section       a value by key; `$rest` has the entries that no field can show, and `$own` the
//                 keys that are given even if they are empty
import { asWhole, isMap, packed } from "./trees.js";

const MISFIT = Symbol("no field can show this");

/** `earlier` is the field's last value, which holds what was set aside. */
export function fill(field, node, earlier) {
  if (node === null || node === undefined) {
    return field.kind === "either" && earlier ? setAside(field, earlier) : undefined;
  }
  return FILLERS[field.kind](field, node, earlier);
}

const setAside = (field, { options }) => ({
  chosen: null,
  options: options.map((value, at) => (at === field.start ? null : value)),
});

const text = (_, node) => (typeof node === "string" ? node.trim() : MISFIT);

function fixed(field, node) {
  const words = [node].flat();
  const fits = words.length === 1 && `${words[0]}`.trim().toLowerCase() === field.value;
  return fits ? null : MISFIT;
}

function list(field, node) {
  if (isMap(node)) return MISFIT;
  const items = [node].flat().map((item) => fill(field.item, item));
  if (items.includes(MISFIT)) return MISFIT;
  return Array.isArray(node) ? items.map(asWhole) : items;
}

function map(field, node) {
  if (!isMap(node)) return MISFIT;
  const rows = [...node].map(([name, item]) => ({ name, value: fill(field.item, item) }));
  const misfits = ({ value }) => value === MISFIT || (field.table && value?.$rest);
  if (rows.some(misfits)) return MISFIT;
  return { rows, columns: field.table && columnsFor(field, rows) };
}

/** The first usual set of columns that holds all that the rows give, or else those keys too. */
export function columnsFor(field, rows) {
  const used = rows.flatMap(({ value }) => Object.keys(value ?? {}));
  const fitting = field.table.find(({ columns }) => used.every((key) => columns.includes(key)));
  const wanted = fitting?.columns ?? [...field.table[0].columns, ...used];
  return [...new Set(wanted)];
}

function section(field, node, earlier) {
  if (!isMap(node) && !field.shorthand) return MISFIT;
  const entries = isMap(node) ? node : new Map([[field.shorthand, node]]);
  const value = {};
  for (const key of new Set([...entries.keys(), ...Object.keys(field.fields)])) {
    // As in the schema, YAML's words for nothing mean absent, except where they could be a group.
    const isNothing = ["null", "~"].includes(entries.get(key)) && key !== "higher";
    const item = isNothing ? null : entries.get(key);
    const known = Object.hasOwn(field.fields, key);
    const filled = known ? fill(field.fields[key], item, earlier?.[key]) : MISFIT;
    if (filled === MISFIT) value.$rest = [...(value.$rest ?? []), [key, packed(item)]];
    else if (item || (filled && field.fields[key].main)) value[key] = filled;
    const isEmpty = item?.size === 0 || item?.length === 0;
    if (field.inherits && isEmpty) value.$own = [...(value.$own ?? []), key];
  }
  return value;
}

function either(field, node, earlier) {
  const options = field.options.map((_, at) => earlier?.options[at]);
  const tried = field.options.map((option, at) => fill(option, node, options[at]));
  const scores = field.options.map((option, at) =>
    tried[at] === MISFIT ? -1 : likeness(option, node) + (at === earlier?.chosen ? 0.5 : 0),
  );
  const chosen = scores.indexOf(Math.max(...scores));
  return scores[chosen] < 0 ? MISFIT : { chosen, options: options.with(chosen, tried[chosen]) };
}

/** A mapping is a section if it has that section's keys, and otherwise names of the user's own. */
function likeness(option, node) {
  if (option.kind === "fixed") return 3;
  if (option.kind !== "section" || !isMap(node)) return 1;
  if (option.key) return node.has(option.key) ? 2 : 0;
  return Object.keys(option.fields).some((key) => node.has(key)) ? 2 : 0;
}

const FILLERS = { text, choice: text, fixed, list, map, section, either };

/** `value` with its ways of giving things, its rows and its columns, and with nothing in them. */
export function shapeOf(field, value) {
  if (!value) return null;
  if (field.kind === "section") {
    const keys = Object.keys(field.fields).filter((key) => value[key]);
    return Object.fromEntries(keys.map((key) => [key, shapeOf(field.fields[key], value[key])]));
  }
  if (field.kind === "map") {
    const rows = value.rows.map((row) => ({ name: "", value: shapeOf(field.item, row.value) }));
    return { ...value, rows };
  }
  // A choice that `leads` is a decision in itself.
  if (field.kind !== "either" || field.leads) return null;
  const options = field.options.map((option, at) => shapeOf(option, value.options[at]));
  return { ...value, options };
}
