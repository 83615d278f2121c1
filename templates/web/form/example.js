// An example that is given another original is no longer that example. Its words and decisions
// would otherwise end up in someone's own pre-registration.
import { notify } from "../page/views.js";
import { nodeOf } from "../study/collect.js";
import { change, draft, editValues, UNTITLED } from "../study/draft.js";
import { state } from "../study/state.js";
import { packed, same } from "../study/trees.js";

const original = (values) => nodeOf(state.layout.fields.original, values.original);

export const isTheExample = (values) =>
  draft.example && same(original(draft.example), original(values));

export function leaveExample() {
  const { layout } = state;
  const { example, values } = draft;
  if (!example || isTheExample(values)) return;
  const removed = new Set();
  const own = without(layout, values, example, removed);
  // Part of the change that led to it, so that Undo gives the whole example back.
  const afresh = { base: "", tree: packed(new Map()), text: null, example: null, name: UNTITLED };
  change({ ...afresh, values: own }, null, "typed");
  if (!removed.size) return;
  const putBack = () => editValues(withAgain(draft.values, own, values), "the example's text");
  notify(
    `This is now a study of your own, so these parts of the example were cleared: ${[
      ...removed,
    ].join(", ")}.`,
    { "Put them back": putBack },
    { lasting: true },
  );
}

/** `value` without the personal fields that still hold what the example gave them. */
function without(field, value, example, removed) {
  if (!value || !example) return value;
  const node = nodeOf(field, value);
  if (field.personal && node !== undefined && same(node, nodeOf(field, example))) {
    removed.add(field.title);
    return undefined;
  }
  if (field.kind === "either") {
    const options = field.options.map((option, index) =>
      without(option, value.options[index], example.options[index], removed),
    );
    return { ...value, options };
  }
  if (field.table) {
    const cleared = (row, index) => ({
      ...row,
      value: without(field.item, row.value, example.rows[index]?.value, removed),
    });
    return { ...value, rows: value.rows.map(cleared) };
  }
  if (field.kind !== "section") return value;
  const own = { ...value };
  for (const [key, inner] of Object.entries(field.fields)) {
    const personal = inner.personal || field.personal;
    own[key] = without({ ...inner, personal }, value[key], example[key], removed);
    if (own[key] === undefined) delete own[key];
  }
  return own;
}

/** `now`, with what was in `before` and not in `after` wherever nothing has been typed since. */
function withAgain(now, after, before) {
  if (now === undefined || now === null) return after === undefined ? before : now;
  if (typeof now !== "object" || !after || !before) return now;
  const copy = Array.isArray(now) ? [...now] : { ...now };
  for (const key of Object.keys(before)) {
    const value = withAgain(now[key], after[key], before[key]);
    if (value !== undefined) copy[key] = value;
  }
  return copy;
}
