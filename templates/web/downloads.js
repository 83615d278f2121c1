import { all, byId, make } from "./dom.js";
import { asSent, draft, remember } from "./draft.js";
import { ask, send } from "./server.js";
import { notify } from "./views.js";

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function downloadReport(format) {
  const asked = JSON.stringify(asSent());
  notify("Preparing the download…");
  const response = await send(`download/${format}`, asSent());
  const content = await response.blob();
  if (asked !== JSON.stringify(asSent())) {
    return notify("The spec changed while the file was being made. Download it again.");
  }
  notify("");
  save(content, draft.name + response.headers.get("X-Ending"));
}

async function downloadSpec() {
  // The form's last edit may not have reached the text yet.
  const { text, problems } = draft.text === null
    ? await ask("edit", { base: draft.base, edits: draft.edits })
    : draft;
  if (text === undefined) return notify(`Put this right in the form first. ${problems[0].message}`);
  // Work can be saved even after the server has stopped.
  const spec = await ask("download/yaml", { ...asSent(), text }).catch(() => ({ text, reminders: [] }));
  save(new Blob([spec.text], { type: "application/yaml" }), `${draft.name}.yaml`);
  remember({ saved: text });
  notify(spec.reminders.join(" "));
}

export function setUpDownloads() {
  const tell = (refusal) => notify(refusal.message);
  for (const download of all("[data-format]")) {
    download.addEventListener("click", () => downloadReport(download.dataset.format).catch(tell));
  }
  byId("download-spec").addEventListener("click", () => downloadSpec().catch(tell));
}
