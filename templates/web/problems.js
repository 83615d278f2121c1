// Problems, each at its field, under the YAML, and over the report that it holds up.
import { all, button, byId, make } from "./dom.js";
import { CELLS, findCell } from "./groups.js";
import { showView } from "./views.js";

const PLACES = {
  original: "Original study",
  new: "New study",
  h_rf: "Hypothesis",
  claim: "Claim",
  equalities: "Alternative",
  alpha: "α",
  target_power: "Target power",
  plan: "Planned size",
};

const sectionOf = ({ field }) => field?.split(".")[0];

function messagesOf({ field }) {
  const messages = field && !byId("form").disabled && byId(`${field}-messages`);
  return messages && !messages.closest("[hidden]") ? messages : null;
}

function controlOf(problem) {
  if (!messagesOf(problem)) return null;
  const control = (problem.cell && findCell(sectionOf(problem), problem)) || byId(problem.field);
  const shown = (element) => element && !element.closest("[hidden]");
  return [control, problem.field === "equalities" && byId("h_a")].find(shown);
}

function goToField(problem) {
  showView("form");
  const control = controlOf(problem);
  (control.querySelector("input") ?? control).focus();
}

function goToLine({ line, column, width }) {
  showView("yaml");
  const yaml = byId("yaml");
  const lines = yaml.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
  yaml.focus();
  yaml.setSelectionRange(start, start + Math.min(width, lines[line - 1]?.length ?? 0));
  yaml.scrollTop = (line - 4) * parseFloat(getComputedStyle(yaml).lineHeight);
}

const lineLink = (problem) =>
  problem.line && button(`Line ${problem.line}`, () => goToLine(problem), "link");

function fieldLink(problem) {
  const typingYaml = document.body.dataset.view === "yaml" && problem.line;
  if (typingYaml || !controlOf(problem)) return lineLink(problem);
  return button(PLACES[sectionOf(problem)] ?? "Form", () => goToField(problem), "link");
}

function entry(problem, link, inForm) {
  const { message, hint, elsewhere, marked, group, cell, prompt } = problem;
  if (prompt) return make("p", { className: "prompt" }, link, prompt);
  const where = elsewhere || (group && `${group}, ${CELLS[cell]}`);
  const excerpt = inForm && marked
    && make("code", {}, marked[0], make("mark", {}, marked[1]), marked[2]);
  const words = make("b", {}, where && `${where}: `, message);
  const advice = inForm ? problem.form_hint ?? hint : hint;
  return make("p", { className: "problem" }, link, words, excerpt, make("span", {}, advice));
}

/** Blank cells of one table make one prompt between them. */
function merged(problems) {
  const seen = new Set();
  return problems.flatMap((problem) => {
    if (!problem.prompt || !problem.cell) return [problem];
    if (seen.has(problem.field)) return [];
    seen.add(problem.field);
    const others = problems.filter(({ field, prompt }) => prompt && field === problem.field);
    return [others.length > 1 ? { ...problem, prompt: "Enter each group's n, mean and SD." } : problem];
  });
}

export function showProblems(problems) {
  for (const messages of all(".messages")) messages.replaceChildren();
  for (const control of all("[aria-invalid], .to-do")) {
    control.ariaInvalid = null;
    control.classList.remove("to-do");
  }
  for (const problem of problems) {
    const control = controlOf(problem);
    if (control && problem.prompt) control.classList.add("to-do");
    else if (control) control.ariaInvalid = true;
  }
  for (const problem of merged(problems)) {
    const own = messagesOf(problem);
    const editable = Boolean(controlOf(problem));
    (own ?? byId("other-problems")).append(entry(problem, !editable && lineLink(problem), editable));
    byId("waiting").querySelector(".messages").append(entry(problem, fieldLink(problem), editable));
  }
  for (const problem of problems) {
    const prompt = !problem.line && problem.prompt;
    byId("yaml-problems").append(entry({ ...problem, prompt }, lineLink(problem), false));
  }
}

export function inBrief(problems) {
  const faults = problems.filter(({ prompt }) => !prompt);
  if (!faults.length) {
    const [next] = merged(problems);
    return `${PLACES[sectionOf(next)]}: ${next.prompt}`;
  }
  return `${faults.length > 1 ? `${faults.length} problems` : "Problem"}: ${faults[0].message}`;
}
