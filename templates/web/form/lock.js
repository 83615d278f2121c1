// The last step of the form: locking the plan, amending it, and saving the study.
import { button, buttonIf, chooseFiles, h } from "../page/dom.js";
import { saveStudy } from "../page/downloads.js";
import { whileWanted } from "../page/progress.js";
import { ask } from "../page/server.js";
import { notify, tell } from "../page/views.js";
import { asSent, copyWithoutLock, draft, isEdited, isUnsaved, setLock } from "../study/draft.js";
import { show, state } from "../study/state.js";

async function lock() {
  const amend = draft.lock !== null;
  const { warning } = state.lockStatus;
  if (warning && !confirm(`${warning}\n\nGo on?`)) return;
  const locked = await whileWanted((turn, signal) =>
    ask("lock", { ...asSent(), ...turn, amend }, signal),
  );
  if (!locked) return;
  setLock(locked.lock);
  const words = `${locked.words} The lock is kept only once you save the study.`;
  notify(words, { "Save the study": saveStudy }, { lasting: true });
}

function leaveLock() {
  const where = isEdited() ? "among the drafts, under Open" : "in the file that you opened";
  if (!state.isStored && isUnsaved()) return notify("Save the study first, to keep its lock.");
  copyWithoutLock();
  notify(`This is a copy without the lock. The locked study is still ${where}.`);
}

export const addLock = () =>
  chooseFiles(
    async ([file]) => {
      setLock(await file.text());
      notify("");
    },
    { multiple: false, accept: ".json" },
  );

export function lockAndSave() {
  const { lockStatus, withData } = state;
  const isLocked = draft.lock !== null;
  const departures = lockStatus?.departures ?? [];
  const ready = Boolean(lockStatus?.lockable);
  const words = isLocked ? "Amend the lock" : "Lock the plan";
  const tick = {
    type: "checkbox",
    checked: withData,
    onchange: () => show({ withData: !withData }),
  };
  const hasFiles = Object.keys(state.previews).length > 0;
  return [
    h(
      "p",
      { id: "lock-status" },
      lockStatus?.words ?? "A plan can be locked once its report is up to date.",
    ),
    h(
      "ul",
      { className: "departures" },
      departures.map((line) => h("li", {}, line)),
    ),
    ready && lockStatus.warning && h("p", { className: "help" }, lockStatus.warning),
    h(
      "p",
      { className: "under" },
      buttonIf(ready, words, () => lock().catch(tell), "primary"),
      isLocked
        ? button("Go on in a copy without the lock", leaveLock, "link")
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
