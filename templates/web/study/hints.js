// A hint is worded for a spec, and names its keys. In the form, each becomes the way to its field.
import { startsWith } from "./trees.js";

// A key: 'missing', 'sheet: Data', scale: ratio, n: {a: 59}, or total_n. Not a column 'group'.
const QUOTED = "(?<!column |mean |sheet |group )'([a-z_]+)(?::(?: ([^']+))?)?'";
const WITH_VALUE = String.raw`\b([a-z_]+): (\{.*?\}+|\[.*?\]+|\w+(?=[.,]| or ))`;
const KEY = new RegExp(String.raw`${QUOTED}|${WITH_VALUE}|\b([a-z]+_[a-z_]+)\b`, "g");

/** The hint about `path`, as pieces of text and as fields, each with its `title` and place `at`. */
export function withLinks(hint, path, places) {
  const parts = [];
  let done = 0;
  for (const match of hint.matchAll(KEY)) {
    const [key, value] = match.slice(1).filter(Boolean);
    const link = fieldCalled(key, path, places) ?? wayCalled(key, path, places);
    if (!link) continue;
    parts.push(hint.slice(done, match.index), link);
    if (value && !/^[{[<]/.test(value)) parts.push(`: ${value}`);
    done = match.index + match[0].length;
  }
  return [...parts, hint.slice(done)];
}

/** The nearest field with this key in a section around `path`, or in the registration's text. */
function fieldCalled(key, path, places) {
  const isAround = (own) => startsWith(path, own.slice(0, -1)) || own[0] === "registration";
  const [nearest] = places
    .filter((place) => place.path.at(-1) === key && place.at.at(-1) === key)
    .filter((place) => isAround(place.path))
    .sort((a, b) => b.path.length - a.path.length);
  if (!nearest) return null;
  const { title, seeded, item } = nearest.field;
  return { at: nearest.at, title, hasChoices: seeded ?? (item ?? nearest.field).picks };
}

/** Another way to give the study. */
function wayCalled(key, path, places) {
  const { at, field } =
    places.find((place) => place.field.question && startsWith(path, place.path)) ?? {};
  const way = field?.options?.find((option) => option.key === key);
  return way && { at, title: way.title };
}

/** A message with the titles of the fields in place of the keys that it opens with. */
export const withTitles = (message, path, places) =>
  message.replace(/(?<=^|^'\w+' (?:and|belongs to) )'([a-z_]+)'/g, (quoted, key) => {
    const field = fieldCalled(key, path, places);
    return field ? `“${field.title}”` : quoted;
  });
