// What stands under a field: its problems, what was understood, and what can be done with a click.
import { button, buttonIf, h, yamlBox } from "../page/dom.js";
import { showView } from "../page/views.js";
import { apply } from "../study/draft.js";
import { isOpen } from "../study/problems.js";
import { state } from "../study/state.js";
import { startsWith } from "../study/trees.js";
import { goTo, idOf } from "./spots.js";

const MOST_COLUMNS = 100;

let waiting = [];

/** Each note goes to the innermost field that is drawn around it, so none can be hidden. */
export function startNotes() {
  waiting = [...state.lastAction, ...state.problems, ...state.remarks, ...state.offers];
}

export function notesAt(at) {
  const own = waiting.filter((note) => startsWith(note.at ?? [], at));
  waiting = waiting.filter((note) => !own.includes(note));
  const folded = own.filter(({ fold }) => fold);
  const prompts = new Set(own.map(({ prompt }) => prompt).filter(Boolean));
  const prompt = prompts.size > 1 ? "Fill in the marked cells." : [...prompts][0];
  return h(
    "div",
    { id: `notes:${idOf(at)}`, className: "notes" },
    own.filter(({ message, prompt }) => message && !prompt).map((problem) => inForm(problem)),
    prompt && h("p", { className: "prompt" }, prompt),
    own.filter(({ text, fold }) => text && !fold).map(remark),
    folded.length > 0 &&
      h("details", { className: "syntax" }, h("summary", {}, folded[0].fold), folded.map(remark)),
  );
}

/** "problem", "to-do" or nothing, for a control to be marked with. */
export function toneAt(at) {
  const concerns = (own) => own && (idOf(own) === idOf(at) || idOf([...own, 0]) === idOf(at));
  const own = state.problems.filter((problem) => concerns(problem.at));
  if (own.length) return own.every((one) => isOpen(one) || one.isUnfinished) ? "to-do" : "problem";
}

const linked = (advice) =>
  advice.map((part) => (part?.title ? button(part.title, () => goTo(part.at), "link") : part));

function remark({ text, advice = [text], codes = [], rows, changes, action, in_use }) {
  const words = h(
    "span",
    {},
    linked(advice),
    codes.map((code) => h("code", {}, code)),
  );
  if (rows) return [h("p", { className: "remark" }, words), firstRows(rows)];
  if (!changes) return h("p", { className: "remark" }, words);
  // An offer belongs to the report that made it.
  const usable = state.lockStatus !== null && !in_use;
  const label = in_use ? "In use" : action;
  const properties = { "aria-label": `${label}: ${text}` };
  const use = buttonIf(usable, label, () => apply(changes, text), "", properties);
  return h("p", { className: "offer" }, words, use);
}

function inForm(problem) {
  const { marked, advice = [problem.hint], answers = [], at, columnPicker } = problem;
  const answer = ({ label, act, ...change }) =>
    button(label, () => {
      if (act) return act();
      apply([change], label);
      goTo(at ?? []);
    });
  const otherAnswer =
    columnPicker && button(`Another: ${columnPicker.title}`, () => goTo(columnPicker.at), "link");
  return h(
    "div",
    { className: problem.isUnfinished || answers.length ? "problem question" : "problem" },
    !at && lineLink(problem),
    headline(problem),
    marked && h("code", {}, marked[0], h("mark", {}, marked[1]), marked[2]),
    h("span", {}, linked(advice)),
    answers.length > 0 && h("p", { className: "answers" }, answers.map(answer), otherAnswer),
  );
}

/** A small table, whose first row is its header. */
export function firstRows(rows) {
  const lines = rows.map((cells, at) =>
    h(
      "tr",
      {},
      cells.slice(0, MOST_COLUMNS).map((cell) => h(at ? "td" : "th", {}, cell)),
    ),
  );
  const properties = { className: "preview", tabIndex: 0, role: "group" };
  return h("div", { ...properties, "aria-label": "The first rows" }, h("table", {}, lines));
}

/** A problem away from its field. */
export const problemBox = (problem, link, hint, className = "problem") =>
  h("div", { className }, link, headline(problem), hint && h("span", {}, hint));

const headline = ({ message, elsewhere }) => h("b", {}, elsewhere && `${elsewhere}: `, message);

function goToLine({ line, column, width }) {
  showView("yaml");
  const yaml = yamlBox();
  const lines = yaml.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
  yaml.focus();
  yaml.setSelectionRange(start, start + Math.min(width, lines[line - 1]?.length ?? 0));
  yaml.scrollTop = (line - 4) * parseFloat(getComputedStyle(yaml).lineHeight);
}

export const lineLink = (problem) =>
  problem.line && button(`Line ${problem.line}`, () => goToLine(problem), "link");
