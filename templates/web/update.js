// From each change to its report. Starting an update cancels the one before it.
import { byId, sleep } from "./dom.js";
import { asSent, draft, remember } from "./draft.js";
import { fillFields, holdFields, showUnshown } from "./fields.js";
import { showExpanded, showNames } from "./hypothesis.js";
import { inBrief, showProblems } from "./problems.js";
import { forgetReport, setState, showReport } from "./report.js";
import { Refusal, ask } from "./server.js";
import { notify } from "./views.js";

// In milliseconds after a key: the check is cheap, and the analysis waits for a pause in typing.
const BEFORE_CHECK = 60;
const BEFORE_REPORT = 150;

const tab = Math.random().toString(36).slice(2);
let count = 0;
let running = new AbortController();
let toldOfLayout = null;

export async function update(kind) {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  if (kind === "opened") {
    forgetReport();
    byId("form-view").scrollTo(0, 0);
  }
  setState("working");
  holdFields(kind === "opened" || kind === "reloaded");
  showText();
  try {
    await run(kind === "typed", signal);
  } catch (error) {
    if (signal.aborted) return;
    const problems = error.problems ?? [{ message: `The page failed: ${error}`, hint: "Reload it." }];
    byId("yaml-held").hidden = draft.text !== null;
    showProblems(problems);
    setState(problems.every(({ prompt }) => prompt) ? "incomplete" : "faulty", inBrief(problems));
  }
}

async function run(typing, signal) {
  const pause = sleep(typing ? BEFORE_REPORT : 0);
  await sleep(typing ? BEFORE_CHECK : 0);
  let checked = { expanded: [] };
  try {
    await writeText(signal);
    checked = await ask("check", { ...asSent(), tab, number: ++count }, signal);
    showNames(checked.groups);
  } finally {
    if (!signal.aborted) showExpanded(checked.expanded);
  }
  stopAt(checked.problems);
  showProblems([]);
  byId("waiting").hidden = true;
  await pause;
  const report = await ask("report", { ...asSent(), tab, number: count }, signal);
  stopAt(report.problems);
  await showReport(report.html, signal);
  setState("current", report.summary);
}

async function writeText(signal) {
  const edited = await ask("edit", { base: draft.base, edits: draft.edits }, signal);
  fillFields(edited.form);
  stopAt(edited.problems);
  remember({ text: edited.text });
  byId("yaml-held").hidden = true;
  showText();
  showUnshown(edited.unshown);
  if (!edited.layout_kept && toldOfLayout !== draft.base) {
    toldOfLayout = draft.base;
    notify("To make this edit the YAML was written afresh. Its values are kept, but not its comments.");
  }
}

function stopAt(problems) {
  if (problems.length) throw new Refusal(problems);
}

function showText() {
  const yaml = byId("yaml");
  // Typing over a text that lacks the form's last edit would lose that edit.
  yaml.readOnly = draft.text === null;
  const text = draft.text ?? (yaml.value || draft.base);
  if (yaml.value !== text) yaml.value = text;
}
