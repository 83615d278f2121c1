// From key paths in the spec, which the server speaks of, to the fields of the form.
import { withLinks } from "./hints.js";
import { get, isMap, startsWith } from "./trees.js";

// How the schema says that something is not there yet.
const BLANK = /is missing\.$|is empty\.$|has no results\.$|^Expected /;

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

/** A problem with its field. What is only still to be filled in gets a `prompt`. */
export function placedProblem(problem, { places, tree }) {
  const { path, span } = problem;
  if (!path?.length) return problem;
  const node = get(tree, ...path);
  const around = placeOf(places, path);
  const inRow = around.at.at(-1) === "value" && around.field.kind === "section" && node?.size;
  const { at, field, path: own } = placeOf(places, path, Boolean(problem.on_key || inRow));
  if (!at.length) return problem;
  const isBlank = !node || (isMap(node) && !node.size) || field.key;
  const found = { ...problem, at, advice: withLinks(problem.form_hint, path, places) };
  if (isBlank && own.length === path.length && BLANK.test(problem.message)) {
    const first = firstToFill(field, at);
    found.prompt = field.prompt ?? first.field.prompt ?? `Fill in: ${first.field.title}.`;
    return { ...found, at: first.at };
  }
  // Other problems stay below the file's fields, which would jump about while they are chosen.
  if (problem.unreadable && field.fields?.file) found.at = [...at, "file"];
  found.isUnfinished = isBlank && own.length === path.length;
  if (span && typeof node === "string") {
    const text = node.trim();
    found.marked = [text.slice(0, span[0]), text.slice(...span), text.slice(span[1])];
  }
  return found;
}

/** Something to fill in or to answer, and no mistake. */
export const isOpen = ({ prompt, answers }) => Boolean(prompt || answers?.length);

function firstToFill(field, at) {
  if (field.kind !== "section") return { field, at };
  const [key] = Object.keys(field.fields);
  return firstToFill(field.fields[key], [...at, key]);
}
