// The form as a whole, in numbered steps.
import { button, byId, draw, h } from "../page/dom.js";
import { draft, editValues } from "../study/draft.js";
import { isOpen } from "../study/problems.js";
import { state } from "../study/state.js";
import { CONTROLS } from "./controls.js";
import { lockAndSave } from "./lock.js";
import { lineLink, notesAt, problemBox, startNotes } from "./notes.js";
import { aboutOutcomes } from "./outcomes.js";
import { section, unshown } from "./sections.js";
import { forgetSpots, goTo } from "./spots.js";

function step(title, index, body) {
  const number = h("span", { className: "step", "aria-hidden": "true" }, `${index + 1}`);
  return h("section", { "aria-label": title }, h("h2", {}, number, title), body);
}

export function drawForm() {
  const { layout } = state;
  const root = { field: layout, value: draft.values, at: [], set: editValues, controls: CONTROLS };
  forgetSpots();
  startNotes();
  const steps = layout.steps.map(({ title, keys }, index) =>
    step(title, index, [section(root, keys), keys.includes("h_rf") && aboutOutcomes()]),
  );
  // Fields that show another text must not be edited: their edits would go to the wrong spec.
  byId("form").toggleAttribute("disabled", draft.tree === null || draft.isExample);
  byId("example").hidden = !draft.isExample;
  draw(byId("form"), steps, step("Lock and save", steps.length, lockAndSave()));
  draw(byId("other-problems"), notesAt([]), unshown(root));
  draw(byId("holding-up"), holdingUp());
}

const stepOf = ({ at }) => at && state.layout.steps.find(({ keys }) => keys.includes(at[0]))?.title;

/** The problems once more, over the report, each with the way to its field. */
function holdingUp() {
  const prompted = new Set();
  return state.problems.map((problem) => {
    const step = stepOf(problem);
    const typingYaml = document.body.dataset.view === "yaml" && problem.line;
    const link =
      step && !typingYaml ? button(step, () => goTo(problem.at), "link") : lineLink(problem);
    if (!problem.prompt) {
      const className = isOpen(problem) ? "problem question" : "problem";
      return problemBox(problem, link, !link && problem.hint, className);
    }
    if (prompted.has(step)) return null;
    prompted.add(step);
    return h("p", { className: "prompt" }, link, problem.prompt);
  });
}

export function inBrief(problems) {
  const faults = problems.filter((problem) => !isOpen(problem));
  if (!faults.length) {
    const [first] = problems;
    return `${stepOf(first) ?? "Question"}: ${first.prompt ?? first.message}`;
  }
  return `${faults.length > 1 ? `${faults.length} problems` : "Problem"}: ${faults[0].message}`;
}
