// The last step of the form: locking the plan, amending it, and saving the study.
import { button, chooseFiles, h } from "../page/dom.js";
import { saveStudy } from "../page/downloads.js";
import { whileWanted } from "../page/progress.js";
import { ask } from "../page/server.js";
import { notify, tell } from "../page/views.js";
import { asSent, change, draft } from "../study/draft.js";
import { show, state } from "../study/state.js";

async function lock() {
  const amend = draft.lock !== null;
  const found = await whileWanted((turn, signal) =>
    ask("lock", { ...asSent(), ...turn, amend }, signal),
  );
  if (!found) return;
  change({ lock: found.lock }, amend ? "amending the lock" : "locking the plan");
  notify(
    `${found.words} The lock is kept only once you save the study.`,
    {
      "Save the study": saveStudy,
    },
    { lasting: true },
  );
}

export const addLock = () =>
  chooseFiles(
    async ([file]) => {
      change({ lock: await file.text() }, `adding ${file.name}`);
      notify("");
    },
    { multiple: false, accept: ".json" },
  );

export function lockAndSave() {
  const { lockStatus, withData } = state;
  const isLocked = draft.lock !== null;
  const departures = lockStatus?.departures ?? [];
  // It stays in place while it cannot be used, or the keyboard would lose its position.
  const ready = Boolean(lockStatus?.lockable);
  const locking = button(
    isLocked ? "Amend the lock" : "Lock the plan",
    () => ready && lock().catch(tell),
    "primary",
    { "aria-disabled": !ready && "true" },
  );
  const tick = {
    type: "checkbox",
    checked: withData,
    onchange: () => show({ withData: !withData }),
  };
  const hasFiles = Object.keys(state.previews).length > 0;
  const unlock = () => change({ lock: null }, "setting the lock aside");
  return [
    h(
      "p",
      { id: "lock-status" },
      lockStatus?.words ?? "A plan can be locked once its report is up to date.",
    ),
    h(
      "ul",
      { className: "departures" },
      departures.map((words) => h("li", {}, words)),
    ),
    h(
      "p",
      { className: "under" },
      locking,
      isLocked
        ? button("Work without this lock", unlock, "link")
        : button("Add an existing lock…", addLock, "link"),
    ),
    h(
      "p",
      { className: "under" },
      button("Save the study", saveStudy),
      hasFiles && h("label", { className: "tick" }, h("input", tick), "Include the data files"),
    ),
    h(
      "p",
      { className: "help" },
      "One zip with the spec and its lock. Open it here to go on later.",
    ),
  ];
}
