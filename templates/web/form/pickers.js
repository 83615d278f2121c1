// What a field can be picked from: the groups, or the sheets, columns and values of a file.
import { nodeOf } from "../study/collect.js";
import { originalAt, state } from "../study/state.js";
import { get } from "../study/trees.js";

/** Pairs of a value and its words, or null if the field has to be typed. */
export function choicesFor(spot) {
  const { choices, picks, none } = spot.field;
  if (choices) return choices;
  const { groups } = originalAt(spot);
  if (picks === "group") return groups.length ? groups.map(({ name }) => [name]) : null;
  const preview = state.previews[spot.study];
  if (!picks || !preview?.columns) return null;
  if (picks === "sheet") return preview.sheets.map((name) => [name]);
  const rule = (key) =>
    get(nodeOf(spot.rules.field, spot.rules.value), key) ??
    get(preview.rules, key) ??
    get(preview.planned, key);
  if (picks === "answer") return levels(preview, null, spot.row);
  const named = { level: spot.row, "group level": rule("group"), "outcome level": rule("outcome") };
  if (picks in named) {
    const names = [named[picks]].flat();
    // The values of a formula that replaces a column are not those in the file.
    const isComputed = names.some((name) => get(rule("compute"), name));
    return isComputed ? computedLevels(spot, names) : levels(preview, rule("recode"), ...names);
  }
  const derived = ["compute", "scores"].flatMap((key) => [...(rule(key)?.keys?.() ?? [])]);
  const suits = (column) => (picks === "numbers" ? column.numeric : column.levels);
  const columns = [
    ...derived.map((name) => ({ name, numeric: true, levels: [] })),
    ...preview.columns.filter(({ name }) => !derived.includes(name)),
  ];
  const ordered =
    picks === "column"
      ? columns
      : columns.toSorted((a, b) => Number(!suits(a)) - Number(!suits(b)));
  return [...ordered.map(({ name }) => [name]), ...(none ? [["none", none]] : [])];
}

const withCount = ([level, count]) => [level, `${level} (${count})`];

/** The server gives them with the formula's first values. */
function computedLevels({ study }, names) {
  const isOwn = ({ path }) =>
    path.at(-1) === names[0] && (path[0] === "plan" ? "new" : path[0]) === study;
  const levels = state.remarks.find((remark) => remark.levels && isOwn(remark))?.levels;
  return levels?.length && names.length === 1 ? levels.map(withCount) : null;
}

/** The columns that a name stands for. It can be a range, such as Q1..Q9. */
function called(name, columns) {
  const position = (one) => columns.findIndex((column) => isAlike(column.name, one));
  const ends = (position(name) < 0 ? name.split("..") : [name]).map(position);
  return ends.includes(-1) ? [] : columns.slice(ends[0], ends.at(-1) + 1);
}

const isAlike = (one, other) => one.trim().toLowerCase() === other.trim().toLowerCase();

/** The values of some columns as the rules see them, after `recode`, each with its count. */
function levels({ columns }, recode, ...names) {
  const own = names.flatMap((name) => (typeof name === "string" ? called(name, columns) : []));
  if (!own.length || own.some((column) => !column.levels)) return null;
  const counts = new Map();
  for (const column of own) {
    const [, answers] =
      [...(recode ?? [])].find(([name]) => called(name, columns).includes(column)) ?? [];
    for (const [at, level] of column.levels.entries()) {
      const value = answers ? [...answers].find(([answer]) => isAlike(answer, level))?.[1] : level;
      if (value) counts.set(value, (counts.get(value) ?? 0) + column.counts[at]);
    }
  }
  return [...counts].map(withCount);
}
