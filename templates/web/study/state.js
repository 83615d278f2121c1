// What the page knows besides the draft. It is all derived, and none of it is kept.
export const state = {
  // The fields of the form, as the server describes them.
  layout: null,
  // Each of these has the place `at` in the form's values that it concerns.
  problems: [],
  remarks: [],
  offers: [],
  // What the last paste or choice of a file had to say. It goes with the next change.
  lastAction: [],
  // For each outcome, by its name: the original's `groups`, each with its `name` and how it is
  // `spelt` in a claim; whether a claim `names_groups` that the original lacks; the number for
  // `no_effect`; and the words of the button for `same` order.
  originals: {},
  // The preview of each study's file, by the study's path.
  previews: {},
  // How the spec stands to its lock, in the report that is up to date.
  lockStatus: null,
  // Fields that were asked for, and are shown although they are empty.
  revealed: [],
  withData: false,
  // Whether the browser holds a copy of the draft.
  isStored: true,
};

let redraw = () => {};

export const onShow = (listener) => (redraw = listener);

export function show(changes = {}) {
  Object.assign(state, changes);
  redraw();
}

/** Outside the outcomes, the form goes by the first. */
export const originalAt = ({ part = [] }) =>
  state.originals[part[1]] ?? Object.values(state.originals)[0] ?? { groups: [] };
