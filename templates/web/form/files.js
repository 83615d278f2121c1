// A study's data files: choosing them, and a look inside.
import { button, chooseFiles, h } from "../page/dom.js";
import { ask, sendFile } from "../page/server.js";
import { nodeOf } from "../study/collect.js";
import { asSent, change, draft } from "../study/draft.js";
import { show, state } from "../study/state.js";
import { get, isMap } from "../study/trees.js";
import { idOf, latest } from "./spots.js";

// The keys that say how to read one particular file.
const OF_THE_FILE = ["sheet", "encoding", "decimal"];
const MOST_COLUMNS = 100;
const looks = new Map();

export function fileControl(spot) {
  const names = [nodeOf(spot.field, spot.value) ?? []].flat();
  const choose = () =>
    chooseFiles((files) => take(spot, files), { multiple: spot.field.kind === "list" });
  const properties = { id: idOf(spot.at), "aria-describedby": `notes:${idOf(spot.at)}` };
  const words = names.length ? "Choose another file" : "Choose a file";
  const preview = state.previews[spot.study];
  return [
    h(
      "p",
      { className: "under" },
      button(words, choose, "", properties),
      h("span", { className: "file-name" }, names.join(", ") || "It stays on this computer."),
    ),
    names.length > 0 && preview?.columns && firstRows(preview),
  ];
}

function firstRows({ columns, rows }) {
  const line = (tag, cells) =>
    h(
      "tr",
      {},
      cells.slice(0, MOST_COLUMNS).map((cell) => h(tag, {}, cell)),
    );
  const head = line(
    "th",
    columns.map(({ name }) => name),
  );
  const lines = rows.map((row) => line("td", row));
  const properties = { className: "preview", tabIndex: 0, role: "group" };
  return h("div", { ...properties, "aria-label": "The first rows" }, h("table", {}, head, lines));
}

async function take(spot, files) {
  const { id } = draft;
  show({ passing: [{ at: spot.at, text: `Reading ${files[0].name}…` }] });
  try {
    const uploads = {};
    for (const file of files) {
      const { id: key } = await sendFile("upload", file);
      uploads[freeName(file.name, key, spot)] = key;
    }
    forgetLooks();
    const names = Object.keys(uploads);
    const found = await look({ ...asSent(), uploads }, { file: names[0] });
    const now = latest(spot);
    if (id !== draft.id || !now) return show({ passing: [] });
    const rules = { ...now.section.value, file: spot.field.kind === "list" ? names : names[0] };
    for (const key of OF_THE_FILE) delete rules[key];
    if (found.sheets?.length > 1) rules.sheet = found.sheet;
    now.section.set(rules, `choosing ${names[0]}`);
    // Part of the same change, so that Undo brings back an earlier file of this name.
    change({ uploads: { ...draft.uploads, ...uploads } });
  } catch (refusal) {
    show({ passing: [{ at: spot.at, message: refusal.message }] });
  }
}

/** Two studies can both come in a file called data.csv. */
function freeName(name, key, { study }) {
  const other = state.previews[study === "new" ? "original" : "new"];
  const clashes = other?.files.includes(name) && draft.uploads[name] !== key;
  return clashes ? `${study}-${name}` : name;
}

/** The columns of a file, or the `problems` that keep it from being read. */
async function look({ source, uploads }, asked) {
  const key = JSON.stringify([asked, source, uploads[asked.file]]);
  if (!looks.has(key)) {
    const found = await ask("preview", { source, uploads, ...asked });
    looks.set(key, found);
  }
  return looks.get(key);
}

export const forgetLooks = () => looks.clear();

/** A look at the first file of each study. */
export async function previewsOf(tree) {
  const previews = {};
  for (const study of ["original", "new"]) {
    const entries = isMap(tree.get(study)) ? [...tree.get(study)] : [];
    const [form, rules] =
      entries.find(([key, node]) => key !== "groups" && get(node, "file")) ?? [];
    const files = [get(rules, "file")].flat();
    if (typeof files[0] !== "string") continue;
    const planned = study === "new" && form === "data" ? get(tree, "plan", "data") : undefined;
    const asked = { path: [study, form], file: files[0] };
    for (const key of OF_THE_FILE) {
      const value = get(rules, key) ?? get(planned, key);
      if (typeof value === "string") asked[key] = value;
    }
    previews[study] = { ...(await look(asSent(), asked)), files, planned };
  }
  return previews;
}
