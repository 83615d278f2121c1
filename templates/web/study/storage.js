// Drafts in the browser's storage: one for this tab, and one for each study that has edits.
// They hold specs and locks, and never the rows of a data file.
import { state } from "./state.js";

const PREFIX = "replicheck-draft-";
const IN_TAB = `${PREFIX}tab`;

export const newId = () => crypto.randomUUID();

/** Whether the browser took it. */
export function keep(draft, isEdited) {
  try {
    const text = JSON.stringify({ draft, time: Date.now(), layout: state.layout.stamp });
    sessionStorage.setItem(IN_TAB, text);
    if (isEdited) localStorage.setItem(PREFIX + draft.id, text);
    else forget(draft.id);
    return true;
  } catch {
    return false;
  }
}

export const forget = (id) => localStorage.removeItem(PREFIX + id);

function read(text) {
  const { draft, time, layout } = JSON.parse(text);
  if (layout === state.layout.stamp) return { draft, time };
  // The values belong to another version's form.
  const base = draft.text ?? draft.base;
  return { draft: { ...draft, base, text: base, tree: null, values: {}, example: null }, time };
}

/** Newest first. */
export function storedDrafts() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => read(localStorage.getItem(key))).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

/** The draft from before a reload. */
export function draftOfTab() {
  try {
    return taken(read(sessionStorage.getItem(IN_TAB)).draft);
  } catch {
    return null;
  }
}

/** Under a new id, so that another tab with the same draft cannot write over this one's edits. */
export function taken(draft) {
  forget(draft.id);
  return { ...draft, id: newId() };
}
