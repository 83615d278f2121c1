// From key paths in the spec, which the server speaks of, to the fields of the form.
import { withLinks, withTitles } from "./hints.js";
import { couldBeSeveral, get, isMap, isPlanned, startsWith } from "./trees.js";

// How the schema says that something is not there yet.
const BLANK = /is missing\.$|is empty\.$|has no results\.$|^Expected /;

const picksColumn = ({ picks }) => ["column", "numbers", "groups"].includes(picks);

/** The field at `path` or, failing that, the nearest one around it. */
function placeOf(places, path, onName = false) {
  const around = places.filter((place) => startsWith(path, place.path));
  const depth = Math.max(...around.map((place) => place.path.length));
  const nearest = around.filter((place) => place.path.length === depth);
  return nearest.findLast(({ isName }) => Boolean(isName) === onName) ?? nearest.at(-1);
}

export const placed = (items, { places }) =>
  items.map((item) => ({
    ...item,
    at: placeOf(places, item.path).at,
    advice: item.names_keys ? withLinks(item.text, item.path, places) : [item.text],
  }));

/** Before there is a file, nothing else would show that "Q1, Q2" is taken for one column. */
export function listsAsColumns({ places, tree }) {
  if (get(tree, "new", "data", "file")) return [];
  // A list asks about its own items.
  const isAlone = ({ path }) => isPlanned(path) && typeof path.at(-1) === "string";
  return places
    .filter((place) => picksColumn(place.field) && isAlone(place))
    .flatMap(({ path, at, isName }) => {
      const name = isName ? path.at(-1) : get(tree, ...path);
      const rules = path.slice(0, path[0] === "plan" ? 2 : 3);
      const confirmed = [get(tree, ...rules, "confirmed") ?? []].flat();
      const subject = `column ${name}`;
      if (!couldBeSeveral(name) || confirmed.includes(subject)) return [];
      const value = [...confirmed, subject];
      return {
        at,
        message: `Is “${name}” the name of one column?`,
        advice: withLinks("Only one fits here. To average items, add 'scores'.", path, places),
        answers: [{ label: "It is one column", path: [...rules, "confirmed"], value }],
      };
    });
}

/** A problem with its field. What is only still to be filled in gets a `prompt`. */
export function placedProblem(problem, { places, tree }) {
  const { span } = problem;
  if (!problem.path?.length) return problem;
  const path = inShownColumn(problem.path, places, tree);
  const node = get(tree, ...path);
  const around = placeOf(places, path);
  const inRow = around.at.at(-1) === "value" && around.field.kind === "section" && node?.size;
  const { at, field, path: own } = placeOf(places, path, Boolean(problem.on_key || inRow));
  if (!at.length) return problem;
  const isBlank = !node || (isMap(node) && !node.size) || field.key;
  const located = { ...problem, at, advice: withLinks(problem.form_hint ?? "", path, places) };
  // A message about a cell of a file quotes the user's words, which may happen to be keys.
  if (!problem.elsewhere && !span) located.message = withTitles(problem.message, path, places);
  located.columnPicker = answeredIn(problem, places);
  if (isBlank && own.length === path.length && BLANK.test(problem.message)) {
    const first = firstToFill(field, at);
    located.prompt = field.prompt ?? first.field.prompt ?? `Fill in: ${first.field.title}.`;
    return { ...located, at: first.at };
  }
  // Other problems stay below the file's fields, which would jump about while they are chosen.
  if (problem.unreadable && field.fields?.file) located.at = [...at, "file"];
  located.isUnfinished = isBlank && own.length === path.length;
  if (span && typeof node === "string") {
    const text = node.trim();
    located.marked = [text.slice(0, span[0]), text.slice(...span), text.slice(span[1])];
  }
  return located;
}

/** The list of columns that a question's answers pick from, in case the right one is not there. */
function answeredIn({ answers = [] }, places) {
  const pickers = answers
    .filter(({ path }) => path)
    .map(({ path }) => placeOf(places, path))
    .filter(({ field }) => picksColumn(field.item ?? field));
  return pickers[0] && { at: pickers[0].at, title: pickers[0].field.title };
}

/** The schema asks an empty row for its mean, but the table may be one of counts. */
function inShownColumn(path, places, tree) {
  const row = path.slice(0, -1);
  const { columns, path: own } = placeOf(places, row);
  if (!columns || own.length < row.length || columns.includes(path.at(-1))) return path;
  const blank = columns.filter((key) => !get(tree, ...row, key));
  return [...row, blank.find((key) => key !== "n") ?? path.at(-1)];
}

/** Something to fill in or to answer, and no mistake. */
export const isOpen = ({ prompt, answers }) => Boolean(prompt || answers?.length);

function firstToFill(field, at) {
  if (field.kind !== "section") return { field, at };
  const [key] = Object.keys(field.fields);
  return firstToFill(field.fields[key], [...at, key]);
}
