// A spot is a field as it stands in the form: {field, value, at, label, set}, and what surrounds
// it: the `study` whose file it concerns, the `rules` of that file, the `row`'s name, and the
// path of the outcome or control that it is `part` of.
import { byId } from "../page/dom.js";
import { showView } from "../page/views.js";
import { show, state } from "../study/state.js";
import { startsWith } from "../study/trees.js";

const drawn = new Map();

export const idOf = (at) => at.join(".");

/** The spot of a part of `outer`'s value. `replaced` gives the whole with that part changed. */
export function inner(outer, steps, field, value, replaced, more = {}) {
  const label = more.label ?? field.title;
  const set = (part, what = label, kind = "changed") => outer.set(replaced(part), what, kind);
  const spot = { ...outer, field, value, at: [...outer.at, ...steps], label, set, ...more };
  drawn.set(idOf(spot.at), spot);
  return spot;
}

/** The same spot now, for work that had to wait for the server. */
export const latest = (spot) => drawn.get(idOf(spot.at));

export const forgetSpots = () => drawn.clear();

/** By the user, by a problem or question in it, or by a hint that it has ready-made rows or choices for. */
export function isAskedFor(at) {
  const hinted = state.problems.flatMap(({ advice = [] }) =>
    advice.filter((part) => part.hasChoices),
  );
  const asking = [...state.problems, ...hinted, ...state.remarks.filter(({ asks }) => asks)];
  const wanted = [...state.revealed, ...asking.map((one) => one.at)];
  return wanted.some((place) => place && startsWith(place, at));
}

/** Show the field at `at`, and put the cursor in it. */
export function goTo(at) {
  showView("form");
  show({ revealed: [...state.revealed, at] });
  for (let length = at.length; length; length--) {
    const id = idOf(at.slice(0, length));
    const box = byId(`field:${id}`);
    const control =
      byId(id) ?? box?.querySelector(":scope > .body :is(input, select, textarea, button)");
    if (control) return control.focus();
  }
}
