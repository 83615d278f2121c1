// A study's data files: choosing them, and a look inside.
import { button, chooseFiles, h } from "../page/dom.js";
import { openFiles } from "../page/opening.js";
import { ask, sendFile } from "../page/server.js";
import { tell } from "../page/views.js";
import { itemsOf } from "../study/collect.js";
import { asSent, change, draft } from "../study/draft.js";
import { show, state } from "../study/state.js";
import { get, isMap, textsIn } from "../study/trees.js";
import { firstRows } from "./notes.js";
import { idOf, latest } from "./spots.js";

// The keys that say how to read one particular file.
const OF_THE_FILE = ["sheet", "encoding", "decimal"];
const cached = new Map();

export function fileControl(spot) {
  const names = itemsOf(spot);
  const choose = () =>
    chooseFiles((files) => take(spot, files), { multiple: spot.field.kind === "list" });
  const properties = { id: idOf(spot.at), "aria-describedby": `notes:${idOf(spot.at)}` };
  const words = names.length ? "Choose another file" : "Choose a file";
  const preview = state.previews[spot.study];
  const sheet = preview?.sheets?.length > 1 ? `, sheet “${preview.sheet}”` : "";
  return [
    h(
      "p",
      { className: "under" },
      button(words, choose, "", properties),
      h(
        "span",
        { className: "file-name" },
        names.join(", ") + sheet || "It stays on this computer.",
      ),
    ),
    names.length > 0 &&
      preview?.columns &&
      firstRows([preview.columns.map(({ name }) => name), ...preview.rows]),
  ];
}

async function take(spot, files) {
  const { id, source } = draft;
  const say = (note) => show({ lastAction: [{ at: spot.at, ...note }] });
  say({ text: `Reading ${files[0].name}…` });
  try {
    const [uploads, names] = [{ ...draft.uploads }, []];
    for (const file of files) {
      const sent = await sendFile("upload", file, source);
      if (sent.is_study) {
        const answers = [{ label: "Open it", act: () => openFiles(files).catch(tell) }];
        return say({ message: `${file.name} is a saved study, and no data file.`, answers });
      }
      // A file that the spec on disk names is read from there, so that its changes are followed.
      const name = sent.on_disk ?? freeName(file.name, sent.id, spot);
      if (sent.on_disk) delete uploads[name];
      else uploads[name] = sent.id;
      names.push(name);
    }
    forgetPreviews();
    const { sheets = [] } = await fetchPreview({ source, uploads }, { file: names[0] });
    const now = latest(spot);
    if (id !== draft.id || !now) return show({ lastAction: [] });
    const rules = { ...now.section.value, file: spot.field.kind === "list" ? names : names[0] };
    const before = itemsOf(now).map((path) => path.split(/[\\/]/).at(-1));
    if (!before.includes(files[0].name)) {
      delete rules.encoding;
      delete rules.decimal;
      if (!sheets.includes(rules.sheet)) delete rules.sheet;
    }
    now.section.set(rules, `choosing ${names[0]}`);
    // Part of the same change, so that Undo brings back an earlier file of this name.
    change({ uploads });
  } catch (refusal) {
    say({ message: refusal.message });
  }
}

/** Two studies can both come in a file called data.csv. */
function freeName(name, key, { study }) {
  const isTaken = Object.entries(state.previews).some(
    ([other, { files }]) => other !== study && files.includes(name),
  );
  const prefix = study.replace(/[^\p{L}\p{N}]+/gu, "-");
  return isTaken && draft.uploads[name] !== key ? `${prefix}-${name}` : name;
}

/** The columns of a file, or the `problems` that keep it from being read. */
async function fetchPreview({ source, uploads }, asked) {
  const key = JSON.stringify([asked, source, uploads[asked.file]]);
  if (!cached.has(key)) cached.set(key, await ask("preview", { source, uploads, ...asked }));
  return cached.get(key);
}

export const forgetPreviews = () => cached.clear();

/** A preview of the first file of each study. */
export async function previewsOf({ tree, places }) {
  const previews = {};
  for (const { path: study } of places.filter(({ field }) => field.question)) {
    const entries = isMap(get(tree, ...study)) ? [...get(tree, ...study)] : [];
    const [form, rules] =
      entries.find(([key, node]) => key !== "groups" && get(node, "file")) ?? [];
    const files = [get(rules, "file")].flat();
    if (typeof files[0] !== "string") continue;
    const planned =
      study.at(-1) === "new" && form === "data" ? get(tree, "plan", "data") : undefined;
    const asked = { path: [...study, form], file: files[0] };
    for (const key of OF_THE_FILE) {
      const value = get(rules, key) ?? get(planned, key);
      if (typeof value === "string") asked[key] = value;
    }
    let preview = await fetchPreview(asSent(), asked);
    if (!asked.sheet && preview.sheets?.length > 1) {
      const named = new Set(
        textsIn([rules, planned, get(tree, "outcomes")]).map((text) => text.toLowerCase()),
      );
      preview = await amongSheets(asked, preview, named);
    }
    previews[idOf(study)] = { ...preview, study, files, rules, planned };
  }
  return previews;
}

/**
 * The sheet with the columns that are `named`, as the analysis takes it, or else the only one with
 * data. The spec names a sheet only if the user does, as that is a choice made with the data in.
 */
async function amongSheets(asked, first, named) {
  const sheets = await Promise.all(
    first.sheets.map((sheet) => fetchPreview(asSent(), { ...asked, sheet })),
  );
  const held = ({ columns = [] }) => columns.filter(({ name }) => named.has(name.toLowerCase()));
  const [fittest] = sheets.toSorted((a, b) => held(b).length - held(a).length);
  if (held(fittest).length) return fittest;
  const withData = sheets.filter(({ columns }) => columns?.some(({ numeric }) => numeric));
  if (withData.length < 2) return withData[0] ?? first;
  const path = [...asked.path, "sheet"];
  const answers = withData.map(({ sheet }) => ({ label: sheet, path, value: sheet }));
  const message = "Which sheet holds the data?";
  return { problems: [{ message, path: [...asked.path, "file"], answers }] };
}
