// Fields that hold other fields. What is neither needed nor filled in is folded away.
import { button, h } from "../page/dom.js";
import { showView } from "../page/views.js";
import { nodeOf } from "../study/collect.js";
import { draft } from "../study/draft.js";
import { fill } from "../study/fill.js";
import { state } from "../study/state.js";
import { get, inWords, startsWith } from "../study/trees.js";
import { claimBuilder } from "./claim.js";
import { control, labelled, option, remover } from "./fields.js";
import { hasSeveralOutcomes } from "./outcomes.js";
import { goTo, idOf, inner, isAskedFor } from "./spots.js";

/** `keys` limits it to some of its fields. */
export function section(outer, keys = Object.keys(outer.field.fields)) {
  if (outer.field.units) return withUnit(outer);
  const { fields, rules } = outer.field;
  const value = outer.value ?? {};
  const spot = { ...outer, value, ...(rules && { rules: outer }) };
  const offered = keys.filter((key) => !value.$rest?.some(([other]) => other === key));
  // Until a file has been read, there is nothing to say about its columns.
  const waits =
    fields.file && !(nodeOf(fields.file, value.file) && state.previews[spot.study]?.columns);
  const isShown = (key) =>
    key in value ||
    key === "file" ||
    planned(spot, key) ||
    (!waits && (isMain(spot, fields[key]) || isAskedFor([...spot.at, key]))) ||
    state.revealed.some((at) => startsWith(at, [...spot.at, key]));
  return [
    offered.filter(isShown).map((key) => member(spot, key)),
    spot.at.length > 0 && unshown(spot),
    !waits &&
      more(
        spot,
        offered.filter((key) => !isShown(key) && !isElsewhere(spot, fields[key])),
      ),
  ];
}

/** A section that holds one number, under the key of its unit. */
function withUnit(spot) {
  const { fields } = spot.field;
  const keys = Object.keys(fields);
  const unit = keys.find((key) => key in (spot.value ?? {})) ?? keys[0];
  const number = spot.value?.[unit] ?? "";
  const onchange = ({ target }) => spot.set({ [target.value]: number });
  const units = keys.map((key) => option([key, fields[key].title]));
  const label = `${spot.label}: ${fields[unit].title}`;
  return h(
    "div",
    { className: "line" },
    h("select", { "aria-label": "Unit", value: unit, onchange }, units),
    control(inner(spot, [unit], fields[unit], number, (to) => ({ [unit]: to }), { label })),
  );
}

/** With several outcomes, what is each one's own is asked there, and the rest only once. */
function isMain(spot, { main, several, after }) {
  if (after) return (nodeOf(spot.field.fields[after], spot.value[after]) ?? "none") !== "none";
  if (spot.part) return spot.field.rules && !spot.field.fields.file ? several === "own" : main;
  if (several && hasSeveralOutcomes()) return several === "shared";
  return main;
}

const isElsewhere = (spot, { parts, several }) =>
  parts || (several === "own" && !spot.part && hasSeveralOutcomes());

function partOf(spot, key) {
  const field = spot.field.fields[key];
  const replaced = (part) => ({ ...spot.value, [key]: part });
  const study = field.question ? idOf([...(spot.part ?? []), key]) : (field.study ?? spot.study);
  const more = { section: spot, study, notesAt: null };
  return inner(spot, [key], field, spot.value?.[key], replaced, more);
}

function member(spot, key) {
  const part = partOf(spot, key);
  const { field, at } = part;
  const inherited = planned(spot, key);
  const own = spot.value.$own ?? [];
  if (inherited && !own.includes(key) && nodeOf(field, part.value) === undefined) {
    const depart = () => {
      spot.set({ ...spot.value, [key]: fill(field, inherited), $own: [...own, key] }, field.title);
      goTo(at);
    };
    const link = button("Change", depart, "link", { "aria-label": `Change ${field.title}` });
    const words = h("p", { className: "planned" }, `As planned: ${inWords(inherited)} `, link);
    return labelled({ ...part, field: { title: field.title, kind: "text" } }, null, words);
  }
  const remove = () => {
    const { [key]: _, ...rest } = spot.value;
    state.revealed = state.revealed.filter((other) => !startsWith(other, at));
    spot.set({ ...rest, $own: own.filter((other) => other !== key) }, `removing ${field.title}`);
    goTo(spot.at);
  };
  const beside = inherited
    ? button("Use the plan's", remove, "link")
    : !isMain(spot, field) && !field.parts && remover(field.title, remove);
  return [
    labelled(part, beside),
    field.builder && claimBuilder(part),
    field.syntax && howToType(field),
  ];
}

function howToType({ syntax }) {
  const terms = syntax.map(([code, words]) => [
    h("dt", {}, h("code", {}, code)),
    h("dd", {}, words),
  ]);
  return h(
    "details",
    { className: "syntax" },
    h("summary", {}, "How to type it"),
    h("dl", {}, terms),
  );
}

/** What `plan.data` gives for a key of the new study's file. */
const planned = ({ field, at }, key) =>
  field.inherits &&
  at[0] === "new" &&
  get(nodeOf(state.layout.fields.plan, draft.values.plan), "data", key);

function more(spot, keys) {
  const buttons = keys.map((key) => {
    const { title, help } = spot.field.fields[key];
    return button([title, help && h("small", {}, help)], () => {
      document.activeElement.closest("details")?.removeAttribute("open");
      goTo([...spot.at, key]);
    });
  });
  const summary = h("summary", {}, spot.field.more ?? "More options");
  return keys.length > 0 && h("details", { className: "more" }, summary, buttons);
}

/** Entries that no field can show stay in the spec, and are said to. */
export function unshown(spot) {
  const rest = spot.value?.$rest ?? [];
  return rest.map(([key]) => {
    const remove = () =>
      spot.set(
        { ...spot.value, $rest: rest.filter(([other]) => other !== key) },
        `removing ${key}`,
      );
    return h(
      "p",
      { className: "aside" },
      `The spec also has '${key}', which the form cannot show. `,
      button("See the YAML", () => showView("yaml"), "link"),
      button("Remove it", remove, "link"),
    );
  });
}
