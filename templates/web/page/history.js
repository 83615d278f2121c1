// Undo and Redo, as buttons and as keys.
import { redo, steps, undo } from "../study/draft.js";
import { byId } from "./dom.js";
import { notify } from "./views.js";

const ACTIONS = { undo: [undo, "Undo", "Undone"], redo: [redo, "Redo", "Redone"] };

function take(name) {
  const what = steps()[name];
  if (!what) return;
  const [action, , done] = ACTIONS[name];
  action();
  // The change may lie outside the part of the form that is on the screen.
  notify(`${done}: ${what}.`);
}

export function drawHistory() {
  for (const [name, what] of Object.entries(steps())) {
    byId(name).ariaDisabled = String(!what);
    byId(name).title = what ? `${ACTIONS[name][1]}: ${what}` : "";
  }
}

export function setUpHistory() {
  for (const name of Object.keys(ACTIONS)) byId(name).addEventListener("click", () => take(name));
  // A field's own undo knows nothing of rows that were removed or of files that were opened.
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    take(key === "z" && !event.shiftKey ? "undo" : "redo");
  });
}
