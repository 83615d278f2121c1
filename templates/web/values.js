// What each field holds: what was typed in it or, failing that, what the server read in the spec.
import { draft } from "./draft.js";

export const STUDIES = ["original", "new"];

export const form = { values: {}, locked: {}, defaults: {} };

export const valueOf = (name) => draft.edits[name] ?? form.values[name];
