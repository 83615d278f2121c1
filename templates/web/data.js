// A study's data file: choosing it, its columns, and the names of its levels.
import { byId, make, onFileChosen } from "./dom.js";
import { asSent, draft, editField, remember } from "./draft.js";
import { ask, sendFile } from "./server.js";
import { STUDIES, form, valueOf } from "./values.js";
import { notify } from "./views.js";

const NO_COLUMNS = { sheets: [], columns: [] };
const previews = {};

export async function showData(study) {
  const [file, sheet] = [valueOf(`${study}.file`), valueOf(`${study}.sheet`)];
  byId(`${study}-file-name`).textContent = file || "No file chosen";
  byId(`${study}-columns`).hidden = !file;
  if (!file || valueOf(`${study}.form`) !== "data") return;
  const key = JSON.stringify([file, sheet, draft.source, draft.uploads[file]]);
  if (previews[study]?.key !== key) {
    const columns = (sheet) => ask("columns", { ...asSent(), file, sheet });
    // Why a file cannot be read is told by the check of the whole spec.
    const answer = columns(sheet).catch(() => columns(null)).catch(() => NO_COLUMNS);
    previews[study] = { key, answer };
    offer(study, NO_COLUMNS);
  }
  const preview = await previews[study].answer;
  if (previews[study]?.key === key) offer(study, preview);
}

/** Look at the files again, for one of them has changed on disk. */
export function refreshData() {
  for (const study of STUDIES) {
    delete previews[study];
    showData(study);
  }
}

function offer(study, { sheets, columns }) {
  const names = (wanted) => [...columns.filter(wanted), ...columns.filter((c) => !wanted(c))]
    .map((column) => column.name);
  fill(`${study}.sheet`, sheets, "Found from the columns");
  byId(`${study}.sheet`).parentElement.hidden = sheets.length < 2 && !valueOf(`${study}.sheet`);
  fill(`${study}.outcome`, names((column) => column.numeric), "Choose…");
  fill(`${study}.group`, names((column) => column.levels), "None: one group");
  const chosen = columns.find((column) => column.name === valueOf(`${study}.group`));
  offerLevels(study, chosen?.levels ?? []);
}

function fill(name, choices, whenBlank) {
  const value = valueOf(name) ?? "";
  const planned = form.defaults[name];
  const listed = [...new Set([...choices, value])].filter(Boolean);
  const options = [["", planned ? `As planned: ${planned}` : whenBlank], ...listed.map((c) => [c, c])];
  redraw(byId(name), options, ([value, words]) => new Option(words, value));
  byId(name).value = value;
}

/** Only when the items differ, or the control in use would be replaced under the user's hands. */
function redraw(parent, items, draw) {
  const key = JSON.stringify(items);
  if (parent.drawnFrom !== key) parent.replaceChildren(...items.map(draw));
  parent.drawnFrom = key;
}

function offerLevels(study, levels) {
  const name = `${study}.rename`;
  const renamed = valueOf(name);
  const shown = renamed ? [...new Set([...levels, ...Object.keys(renamed)])] : [];
  const list = byId(name).lastElementChild;
  byId(name).hidden = !shown.length;
  redraw(list, shown, (level) => {
    const input = make("input", { placeholder: level, autocomplete: "off", spellcheck: false });
    input.ariaLabel = `Group for the value ${level}`;
    input.setAttribute("list", "group-names");
    input.oninput = () => editField(name, { ...valueOf(name), [level]: input.value });
    return make("label", {}, make("span", {}, level), input);
  });
  shown.forEach((level, index) => {
    list.children[index].lastChild.value = Object.hasOwn(renamed, level) ? renamed[level] : "";
  });
}

async function upload(study, file, uploadBytes) {
  if (file.size > uploadBytes) {
    return notify(`${file.name} is too large. Save a copy with only the columns that you need.`);
  }
  byId(`${study}-file-name`).textContent = `Reading ${file.name}…`;
  const { base } = draft;
  try {
    const { id } = await sendFile("upload", file);
    const other = STUDIES.find((name) => name !== study);
    const clashes = ["data", "summaries"].includes(valueOf(`${other}.form`))
      && valueOf(`${other}.file`) === file.name && draft.uploads[file.name] !== id;
    const question = `The ${other} study also uses a file called ${file.name}. Use this file for `
      + "both? If they are different files, cancel and rename one.";
    if (base !== draft.base) {
      notify(`The spec changed while ${file.name} was being read. Choose the file again.`);
    } else if (!clashes || confirm(question)) {
      remember({ uploads: { ...draft.uploads, [file.name]: id } });
      editField(`${study}.file`, file.name);
    }
  } catch (refusal) {
    notify(refusal.message);
  }
  refreshData();
}

export function setUpData(study, uploadBytes) {
  const use = (file) => upload(study, file, uploadBytes);
  onFileChosen(byId(`${study}.file`), byId(`${study}-upload`), use);
}
