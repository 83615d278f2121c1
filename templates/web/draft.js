// The spec in this tab. Every result is computed from `text`, which the server writes from
// `base` and `edits`; it is null while that is still to be done.
import { notify } from "./views.js";

const KEY = "replicheck-draft-1";
const events = new EventTarget();

const fresh = (text = "", source = "", name = "replication") => ({
  base: text,
  edits: {},
  text,
  source,
  name,
  uploads: {},
  // The text as it was opened, as it was last seen on disk, and as it was last downloaded.
  opened: text,
  onDisk: text,
  saved: text,
});

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export const wasRestored = stored() !== null;
export const draft = { ...fresh(), ...stored() };

export function remember(changes) {
  Object.assign(draft, changes);
  try {
    sessionStorage.setItem(KEY, JSON.stringify(draft));
  } catch {
    notify("This browser cannot keep your work through a reload. Download the spec to save it.");
  }
}

function change(changes, kind) {
  remember(changes);
  events.dispatchEvent(new CustomEvent("change", { detail: kind }));
}

export const onChange = (listener) =>
  events.addEventListener("change", (event) => listener(event.detail));

export const editField = (name, value) =>
  change({ edits: { ...draft.edits, [name]: value }, text: null }, "typed");

export const editText = (text) => change({ base: text, edits: {}, text }, "typed");

export const open = (text, source, name) => change(fresh(text, source, name), "opened");

export const reload = (text) => change(fresh(text, draft.source, draft.name), "reloaded");

export const touch = () => change({}, "touched");

export const isEdited = () => draft.text !== draft.opened || Object.keys(draft.uploads).length > 0;

export const isUnsaved = () => draft.text !== draft.opened && draft.text !== draft.saved;

/** What the server needs to know in order to find the spec's files. */
export const asSent = () => ({ text: draft.text ?? "", source: draft.source, uploads: draft.uploads });
