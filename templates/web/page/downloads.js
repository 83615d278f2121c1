// Saving the report and the study as files.
import { asSent, current, draft, remember, specText, UNTITLED } from "../study/draft.js";
import { state } from "../study/state.js";
import { packed } from "../study/trees.js";
import { all, byId } from "./dom.js";
import { whileWanted } from "./progress.js";
import { ask, send, Unreachable } from "./server.js";
import { notify, tell } from "./views.js";

function save(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A study that has no file yet is named after its title. */
function fileName() {
  const words = (draft.values.title ?? "").match(/[\p{L}\p{N}]+/gu);
  return draft.name === UNTITLED && words ? words.join("-").slice(0, 60) : draft.name;
}

async function downloadReport(format) {
  notify("Preparing the download…");
  const saved = await whileWanted(async (turn, signal) => {
    const asked = { ...asSent(), ...turn, name: fileName() };
    const response = await send(`download/${format}`, asked, signal);
    save(await response.blob(), asked.name + response.headers.get("X-Ending"));
    return true;
  });
  notify(saved ? "" : "The download was interrupted. Start it again.");
}

/** `write` saves what the server makes of the study. Without a server, spec and lock are saved. */
async function saveWork(write) {
  const spec = draft.text === null && current();
  if (spec?.faults?.length) return notify(`Put this right first. ${spec.faults[0].message}`);
  const study = { ...asSent(), text: specText(), name: fileName() };
  try {
    if (spec) study.text = (await ask("write", { base: draft.base, tree: packed(spec.tree) })).text;
    await write(study);
  } catch (refusal) {
    if (!(refusal instanceof Unreachable)) throw refusal;
    saveAsFiles(study);
    const files = `${study.name}.yaml${study.lock === null ? "" : " with its lock beside it"}`;
    notify(`replicheck is not running, so the study was saved as ${files}, without data files.`);
  }
  remember({ saved: [study.text, study.lock] });
}

function saveAsFiles({ name, text, lock }) {
  save(text, `${name}.yaml`);
  if (lock !== null) save(lock, `${name}.lock.json`);
}

export const saveStudy = () =>
  saveWork(async (study) => {
    const response = await send("download/study", { ...study, with_data: state.withData });
    save(await response.blob(), `${study.name}.zip`);
    const leftOut = Object.keys(state.previews).length > 0 && !state.withData;
    notify(`Saved as ${study.name}.zip${leftOut ? ", without the data files" : ""}.`);
  }).catch(tell);

const saveSpec = () =>
  saveWork(async (study) => {
    const { text, reminders } = await ask("download/yaml", study);
    saveAsFiles({ ...study, text });
    notify(reminders.join(" "));
  }).catch(tell);

export function setUpDownloads() {
  for (const download of all("[data-format]")) {
    download.addEventListener("click", () => downloadReport(download.dataset.format).catch(tell));
  }
  byId("download-study").addEventListener("click", saveStudy);
  byId("download-spec").addEventListener("click", saveSpec);
}
