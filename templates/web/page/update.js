// From each change to its report. Starting an update cancels the one before it.
import { forgetPreviews, previewsOf } from "../form/files.js";
import { inBrief } from "../form/form.js";
import { asSent, current, draft, remember } from "../study/draft.js";
import { fill } from "../study/fill.js";
import { isOpen, listsAsColumns, placed, placedProblem } from "../study/problems.js";
import { show, state } from "../study/state.js";
import { packed, startsWith, unpacked } from "../study/trees.js";
import { byId, sleep } from "./dom.js";
import { cancelWork, whileWanted } from "./progress.js";
import { forgetReport, setState, showReport } from "./report.js";
import { ask, Refusal } from "./server.js";
import { dropNotice, notify } from "./views.js";

// In milliseconds after a key: the check is cheap, and the analysis waits for a pause in typing.
const BEFORE_CHECK = 60;
const BEFORE_REPORT = 150;

let toldOfComments = null;

export async function update(kind) {
  const signal = cancelWork();
  if (kind === "opened") {
    forgetReport();
    forgetPreviews();
    byId("form-view").scrollTo(0, 0);
    Object.assign(state, {
      problems: [],
      remarks: [],
      offers: [],
      originals: {},
      revealed: [],
      previews: {},
      withData: false,
    });
  }
  dropNotice(kind === "opened");
  setState("working");
  show({ lastAction: [], lockStatus: null });
  try {
    await run(kind === "typed", signal);
  } catch (error) {
    if (signal.aborted) return;
    const raised = error.problems ?? [{ message: `The page failed: ${error}`, hint: "Reload it." }];
    const spec = draft.tree && current();
    const problems = raised.map((problem) => (spec ? placedProblem(problem, spec) : problem));
    setState(problems.every(isOpen) ? "incomplete" : "faulty", inBrief(problems));
    show({ problems, offers: [] });
    if (!error.problems) throw error;
  }
}

export function setUpStopping() {
  byId("stop").addEventListener("click", () => {
    cancelWork();
    setState("stopped", "Stopped.");
    byId("resume").focus();
  });
  byId("resume").addEventListener("click", () => update("changed"));
}

async function run(typing, signal) {
  const pause = sleep(typing ? BEFORE_REPORT : 0);
  await sleep(typing ? BEFORE_CHECK : 0);
  if (draft.tree === null) await readText(signal);
  signal.throwIfAborted();
  const spec = current();
  stopAt(spec.faults);
  if (draft.text === null) await writeText(spec.tree, signal);
  const previews = await previewsOf(spec);
  signal.throwIfAborted();
  show({ previews });
  // Checking reads the files and fits their models, which can take long too.
  const checked = await whileWanted((turn) => ask("check", { ...asSent(), ...turn }, signal));
  if (!checked) return;
  const { problems, originals, remarks } = checked;
  Object.assign(state, { originals, remarks: placed(remarks, spec) });
  stopAt([...withUnreadable(problems, previews), ...listsAsColumns(spec)]);
  byId("waiting").hidden = true;
  show({ problems: [] });
  await pause;
  signal.throwIfAborted();
  const report = await whileWanted((turn) => ask("report", { ...asSent(), ...turn }, signal));
  if (!report) return;
  stopAt(report.problems);
  await showReport(report.html, signal);
  setState("current", report.summary);
  show({ lockStatus: report.lock_status, offers: placed(report.offers, spec) });
}

async function readText(signal) {
  state.remarks = [];
  const { tree } = await ask("read", asSent(), signal);
  remember({ tree, values: fill(state.layout, unpacked(tree), draft.values) });
  show();
}

async function writeText(tree, signal) {
  const written = await ask("write", { base: draft.base, tree: packed(tree) }, signal);
  remember({ text: written.text });
  if (!written.comments_kept && toldOfComments !== draft.base) {
    toldOfComments = draft.base;
    notify("To make this edit the YAML was written afresh, without its comments.");
  }
}

/** Why a file cannot be read comes before all that follows from it. */
function withUnreadable(problems, previews) {
  for (const { study, problems: reasons } of Object.values(previews)) {
    if (!reasons) continue;
    problems = [
      ...reasons.map((reason) => ({ ...reason, unreadable: true })),
      ...problems.filter(({ path }) => !startsWith(path, study)),
    ];
  }
  return problems;
}

function stopAt(problems) {
  if (problems.length) throw new Refusal(problems);
}
