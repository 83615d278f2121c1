// What a field can be picked from: the groups, or the sheets, columns and values of a file.
import { nodeOf } from "../study/collect.js";
import { state } from "../study/state.js";
import { get } from "../study/trees.js";

/** Pairs of a value and its words, or null if the field has to be typed. */
export function choicesFor(spot) {
  const { choices, picks } = spot.field;
  if (choices) return choices;
  if (picks === "group") return state.groups.length ? state.groups.map(({ name }) => [name]) : null;
  const preview = state.previews[spot.study];
  if (!picks || !preview?.columns) return null;
  if (picks === "sheet") return preview.sheets.map((name) => [name]);
  const rule = (key) =>
    get(nodeOf(spot.rules.field, spot.rules.value), key) ?? get(preview.planned, key);
  if (picks === "level") return levels(preview, spot.row);
  if (picks === "group level") return levels(preview, ...[rule("group")].flat());
  if (picks === "outcome level") return levels(preview, rule("outcome"));
  const scores = [...(rule("scores")?.keys?.() ?? [])].map((name) => ({ name, numeric: true }));
  const suits = (column) => (picks === "numbers" ? column.numeric : column.levels);
  const columns = [...scores, ...preview.columns];
  const ordered =
    picks === "column"
      ? columns
      : columns.toSorted((a, b) => Number(!suits(a)) - Number(!suits(b)));
  return ordered.map(({ name }) => [name]);
}

/** The values of some columns, each with its count. A name can be a range, such as Q1..Q9. */
function levels({ columns }, ...names) {
  const position = (name) =>
    columns.findIndex((column) => column.name.toLowerCase() === name.trim().toLowerCase());
  const found = names
    .filter((name) => typeof name === "string")
    .flatMap((name) => {
      const ends = (position(name) < 0 ? name.split("..") : [name]).map(position);
      return ends.includes(-1) ? [] : columns.slice(ends[0], ends.at(-1) + 1);
    });
  if (!found.length || found.some((column) => !column.levels)) return null;
  const counts = new Map();
  for (const column of found) {
    for (const [at, level] of column.levels.entries()) {
      counts.set(level, (counts.get(level) ?? 0) + column.counts[at]);
    }
  }
  return [...counts].map(([level, count]) => [level, `${level} (${count})`]);
}
