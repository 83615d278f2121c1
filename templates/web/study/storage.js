// Drafts in the browser's storage: one for this tab, and one for each study that has edits.
// They hold specs and locks, and never the rows of a data file.
import { state } from "./state.js";
import { same } from "./trees.js";

const PREFIX = "replicheck-draft-";
const IN_TAB = `${PREFIX}tab`;

/** Each copy of a draft has an `id` of its own. Copies of one study share their `study`. */
export const newIds = () => ({ id: crypto.randomUUID(), study: crypto.randomUUID() });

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
  return { draft: { ...draft, base, text: base, tree: null, values: {} }, time };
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
    return read(sessionStorage.getItem(IN_TAB)).draft;
  } catch {
    return null;
  }
}

/** What has become of a draft, which another tab may have worked on since it was listed. */
export const newestOf = (listed) =>
  storedDrafts().find(({ draft }) => draft.study && draft.study === listed.study)?.draft ?? listed;

/**
 * The draft under a new id, so that no two tabs write to one. The stored copy is removed only if
 * it is this very one.
 */
export function taken(draft) {
  const isStored = storedDrafts().some((stored) => same(stored.draft, draft));
  if (isStored) forget(draft.id);
  return { ...draft, id: newIds().id };
}
