// The study in this tab, and its history. Every result is computed from `text`.
import { collect } from "./collect.js";
import { fill, shapeOf } from "./fill.js";
import { state } from "./state.js";
import { keep, newIds, taken } from "./storage.js";
import { asTyped, get, isMap, packed, plainYaml, put, same, unpacked } from "./trees.js";

export const UNTITLED = "Untitled replication";
// Keys in one field count as one change until there is a pause of this many milliseconds.
const PAUSE = 1500;
const MOST_CHANGES = 500;

const fresh = ({
  text = "",
  source = "",
  name = UNTITLED,
  lock = null,
  uploads = {},
  is_example = false,
}) => ({
  ...newIds(),
  // The text as it was last typed or opened, and its tree, which is null until it has been read.
  base: text,
  tree: null,
  values: {},
  // `base` with the form's changes. It is null until the server has written them in.
  text,
  // The key of the example or the file on disk that it came from.
  source,
  name,
  // The text of the lock file, and the id of each data file by the name that the spec uses.
  lock,
  uploads,
  // The text and lock as they were opened or last seen on disk, and as they were last saved.
  opened: [text, lock],
  saved: [text, lock],
  // An example cannot be edited, so that nothing of it ends up in someone's own paper.
  isExample: is_example,
});

export const draft = fresh({});
const [past, future] = [[], []];
/** @type {(kind: string) => void} */
let listener = () => {};
// The last change, if it was typed.
let last = null;

export const onChange = (heard) => (listener = heard);

export function remember(changes) {
  Object.assign(draft, changes);
  state.isStored = keep(draft, isEdited());
}

/** `kind` is "typed", "changed" or "opened". `what` names the change for Undo. */
export function change(changes, what, kind = "changed") {
  const goesOn = kind === "typed" && last?.what === what && Date.now() - last.time < PAUSE;
  if (what && !goesOn) past.push({ what, before: { ...draft } });
  past.splice(0, past.length - MOST_CHANGES);
  if (what) future.length = 0;
  last = kind === "typed" ? { what, time: Date.now() } : null;
  remember(changes);
  listener(kind);
}

function travel(from, to) {
  const step = from.pop();
  if (!step) return;
  to.push({ what: step.what, before: { ...draft } });
  if (step.before.id !== draft.id) return change(step.before, null, "opened");
  // A lock is a record, like what is on disk, and going back to earlier edits does not unmake it.
  const { lock, opened, saved } = draft;
  change({ ...step.before, lock, opened, saved });
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);
export const steps = () => ({ undo: past.at(-1)?.what, redo: future.at(-1)?.what });

export const open = (study, what) => change(fresh(study), what, "opened");

export const resume = (stored, what) => change({ ...fresh({}), ...taken(stored) }, what, "opened");

export const setLock = (lock) => change({ lock });

/** Go on in a copy. The locked study stays among the drafts, or in the file that it came from. */
export const copyWithoutLock = () => change({ ...newIds(), lock: null }, "leaving the lock");

/** A study of one's own, in the shape of this one and with none of its values. */
export function startAlike() {
  const values = shapeOf(state.layout, draft.values);
  const empty = { ...fresh({}), tree: packed(new Map()), text: null };
  change({ ...empty, values }, "starting your own", "opened");
}

export const editValues = (values, what, kind) => change({ values, text: null }, what, kind);

export const editText = (text) => change({ base: text, tree: null, text }, "the YAML", "typed");

/** Set keys of the spec, as an answer or a suggestion does. */
export function apply(changes, what) {
  let { tree, places } = current();
  // A key cannot be added to a section that is written as one text.
  for (const { path, field } of places.filter((place) => place.field.shorthand)) {
    const node = get(tree, ...path);
    if (node && !isMap(node)) tree = put(tree, path, new Map([[field.shorthand, node]]));
  }
  for (const { path, value } of changes) tree = put(tree, path, unpacked(value));
  editValues(fill(state.layout, tree, draft.values), what);
}

/** The spec that the form now stands for, with its places and faults. */
export function current() {
  const typed = unpacked(draft.tree) ?? new Map();
  const before = collect(state.layout, fill(state.layout, typed)).tree;
  const after = collect(state.layout, draft.values);
  return { ...after, tree: asTyped(typed, before, after.tree) };
}

/** The spec's text even if the server cannot be reached. */
export const specText = () => draft.text ?? `${plainYaml(current().tree)}\n`;

const differs = (one, then) => !same([one.text, one.lock], then);

export const isEdited = (one = draft) => differs(one, one.opened);

export const isUnsaved = (one = draft) => isEdited(one) && differs(one, one.saved);

/** What the server needs in order to analyse the study. */
export function asSent() {
  const { text, source, name, lock, uploads } = draft;
  return { text: text ?? "", source, name, lock, uploads };
}
