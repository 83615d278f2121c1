// Opening a spec, and following the given one as it is saved in an editor.
import { refreshData } from "./data.js";
import { button, byId, make, onFileChosen, sleep } from "./dom.js";
import { draft, isEdited, isUnsaved, open, reload, remember, touch } from "./draft.js";
import { ask, sendFile } from "./server.js";
import { notify } from "./views.js";

const POLL = 500;
// An editor that saves by renaming leaves no file for a moment.
const MISSES_TO_TELL = 3;

async function openFrom(answer, source, name) {
  try {
    const found = await answer;
    const question = "Replace what is in the page? To keep it, cancel and download the spec first.";
    if (isUnsaved() && !confirm(question)) return;
    notify("");
    open(found.text, source, name ?? found.name);
  } catch (refusal) {
    notify(refusal.message);
  }
}

export const openSource = (source) => openFrom(ask(`sources/${source}`), source);

export async function follow({ source, file }) {
  let [lastStamp, misses] = [null, 0];
  for (;; await sleep(POLL)) {
    const found = await ask(`sources/${source}`).catch((refusal) => ({ refusal }));
    const following = draft.source === source;
    misses = found.refusal && following ? misses + 1 : 0;
    byId("unreadable").hidden = misses < MISSES_TO_TELL;
    if (misses === MISSES_TO_TELL) {
      byId("unreadable").textContent = `${file} is not being followed. ${found.refusal.message}`;
    }
    if (following && !found.refusal) {
      if (lastStamp !== null && found.stamp !== lastStamp) {
        refreshData();
        touch();
      }
      compare(found.text, file);
    }
    lastStamp = found.stamp ?? lastStamp;
    if (!following) byId("conflict").hidden = true;
    const state = isEdited() ? `Edited here; ${file} itself is never changed` : `Following ${file}`;
    byId("following").textContent = following ? state : "";
  }
}

function compare(text, file) {
  if (text !== draft.onDisk && !isEdited()) reload(text);
  if (text === draft.text && text !== draft.opened) remember({ opened: text, onDisk: text });
  const conflict = byId("conflict");
  const words = `${file} has changed on disk, and you have edits here.`;
  if (conflict.firstElementChild.textContent !== words) conflict.firstElementChild.textContent = words;
  conflict.hidden = text === draft.onDisk;
  const settle = (choice) => () => {
    conflict.hidden = true;
    choice();
  };
  byId("take-disk").onclick = settle(() => reload(text));
  byId("keep-mine").onclick = settle(() => remember({ opened: text, onDisk: text }));
}

export function setUpSources({ given, examples }) {
  // The paper's first example leads.
  const ordered = examples.toSorted((a, b) => (b.source === "fischer") - (a.source === "fischer"));
  for (const { source, title } of ordered) {
    const item = button(title, () => openSource(source));
    item.append(make("small", {}, source));
    byId("examples").append(item);
  }
  byId("try-example").addEventListener("click", () => openSource(ordered[0].source));
  byId("start-empty").addEventListener("click", () => openFrom({ text: "" }, ""));
  onFileChosen(byId("open-spec"), byId("spec-upload"), (file) =>
    openFrom(sendFile("spec", file), "", file.name.replace(/\.[^.]*$/, "")));
  if (given) {
    const onclick = () => openSource(given.source);
    Object.assign(byId("open-given"), { hidden: false, textContent: `Follow ${given.file}`, onclick });
  }
}
