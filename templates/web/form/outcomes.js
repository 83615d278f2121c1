// From one outcome to several.
import { button, h } from "../page/dom.js";
import { notify } from "../page/views.js";
import { current, draft, editValues } from "../study/draft.js";
import { fill } from "../study/fill.js";
import { state } from "../study/state.js";
import { get, isMap, put, same } from "../study/trees.js";
import { goTo } from "./spots.js";

const OF_THE_SPEC = ["original", "h_rf", "outcome"];
const OF_THE_RULES = ["outcome", "conditions", "event", "correlate", "predictors"];

export const hasSeveralOutcomes = () => draft.values.outcomes?.rows.length > 0;

/** What stands under the claim. */
export const aboutOutcomes = () =>
  hasSeveralOutcomes()
    ? h("p", { className: "help" }, "Each outcome has its claim in the first step.")
    : h("p", { className: "under" }, button("+ Add another outcome", addOutcome, "add"));

/** What has been typed becomes the first outcome, or it would be laid under all of them. */
function addOutcome() {
  const { tree, faults } = current();
  if (faults.length) return notify(`Put this right first. ${faults[0].message}`);
  const [planned, used] = ["plan", "new"].map((study) =>
    OF_THE_RULES.map((key) => get(tree, study, "data", key)),
  );
  // An outcome's rule holds for the plan and the file alike, so a file that departs stays apart.
  const departs = planned.some(Boolean) && used.some((x, at) => x && !same(x, planned[at]));
  const moves = [
    ...OF_THE_SPEC.map((key) => [[key], [key]]),
    [["plan", "smallest_effect"], ["smallest_effect"]],
    ...(isMap(get(tree, "h_a")) ? [[["h_a"], ["h_a"]]] : []),
    ...(get(tree, "new", "data") || !get(tree, "new")?.size ? [] : [[["new"], ["new"]]]),
    ...["plan", "new"].flatMap((study) =>
      OF_THE_RULES.map((key) => [
        [study, "data", key],
        departs && study === "new" ? [study, "data", key] : ["data", key],
      ]),
    ),
  ].filter(([from]) => get(tree, ...from));
  let [shared, own] = [tree, new Map(departs ? [["new", get(tree, "new")]] : [])];
  for (const [from, to] of moves) {
    [shared, own] = [put(shared, from, null), put(own, to, get(tree, ...from))];
  }
  const { item } = state.layout.fields.outcomes;
  const value = fill(item, own);
  const name = [own.get("outcome"), get(own, "data", "outcome")].find((x) => typeof x === "string");
  const rows = [
    { name: name ?? "", value },
    { name: "", value: null },
  ];
  editValues({ ...fill(state.layout, shared), outcomes: { rows } }, "adding an outcome");
  goTo(["outcomes", "rows", name ? 1 : 0, "name"]);
}
