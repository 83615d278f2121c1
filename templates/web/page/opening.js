// The Open menu: saved studies, drafts, the given spec and the examples.
import { addLock } from "../form/lock.js";
import { draft, isUnsaved, open, resume, startAlike } from "../study/draft.js";
import { draftOfTab, forget, newestOf, storedDrafts } from "../study/storage.js";
import { button, byId, chooseFiles, draw, h } from "./dom.js";
import { ask, sendFile } from "./server.js";
import { notify, tell } from "./views.js";

const openSource = async (source) => open(await ask(`sources/${source}`), "opening another study");

/** A zip, or a spec with its lock and data files. */
export async function openFiles(files) {
  const specs = files.filter(({ name }) => /\.(ya?ml|zip)$/i.test(name));
  const main = specs.find(({ name }) => !/\.zip$/i.test(name)) ?? specs[0];
  if (!main) return notify("Choose a saved study (.zip) or a spec (.yaml).");
  const study = await sendFile("study", main);
  for (const file of files.filter((other) => other !== main)) {
    if (/\.lock\b.*\.json$/i.test(file.name)) study.lock = await file.text();
    for (const name of study.lacking.filter((path) => path.split(/[\\/]/).at(-1) === file.name)) {
      study.uploads[name] = (await sendFile("upload", file)).id;
    }
  }
  open(study, `opening ${main.name}`);
  if (study.lock !== null || /\.zip$/i.test(main.name)) return;
  const words = `If this plan is locked, its lock is a file of its own: ${study.name}.lock.json.`;
  notify(words, { "Add the lock": addLock }, { lasting: true });
}

const others = () => storedDrafts().filter((stored) => stored.draft.id !== draft.id);

const titleOf = ({ values, name }) => values.title?.trim() || name;

const timeOf = (time) =>
  new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

const aboutDraft = ({ draft, time }) => `${draft.lock === null ? "" : "locked, "}${timeOf(time)}`;

function deleteDraft({ id }) {
  const { lock } = storedDrafts().find((stored) => stored.draft.id === id)?.draft ?? {};
  const warning = lock ? " It holds a lock, which is lost unless you have saved the study." : "";
  if (confirm(`Delete this draft?${warning}`)) forget(id);
}

function drawMenu({ given, examples }) {
  const item = (words, small, onclick) => button([words, h("small", {}, small)], onclick);
  const drafts = others().map((stored) =>
    h(
      "div",
      { className: "line" },
      item(titleOf(stored.draft), aboutDraft(stored), () =>
        resume(stored.draft, "opening a draft"),
      ),
      button("×", () => deleteDraft(stored.draft), "remove", {
        "aria-label": `Delete the draft ${titleOf(stored.draft)}`,
      }),
    ),
  );
  draw(
    byId("open-items"),
    item("Start empty", "", () => open({}, "starting empty")),
    item("Open a saved study…", "a zip or a spec", () =>
      chooseFiles((files) => openFiles(files).catch(tell)),
    ),
    given && item(`Follow ${given.file}`, "", () => openSource(given.source).catch(tell)),
    drafts.length > 0 && [h("p", { className: "kicker" }, "Drafts in this browser"), drafts],
    h("p", { className: "kicker" }, "Examples"),
    examples.map(({ source, title }) => item(title, source, () => openSource(source).catch(tell))),
  );
}

export function setUpOpening(start) {
  const { given, examples } = start;
  drawMenu(start);
  byId("open-menu").addEventListener("toggle", () => drawMenu(start));
  // Another tab has changed the drafts.
  addEventListener("storage", () => drawMenu(start));
  byId("start-alike").addEventListener("click", startAlike);
  byId("try-example").addEventListener("click", () => openSource(examples[0].source).catch(tell));
  const own = draftOfTab();
  // This tab may be left over from a server that was given another spec.
  const isKnown = !own?.source || [given, ...examples].some((one) => one?.source === own.source);
  if (own) resume(own);
  if (own && (isKnown || !given)) return;
  open(given?.unreadable ? {} : (given ?? {}));
  const [last] = others().filter(
    ({ draft: one }) => isUnsaved(one) && (!given || one.source === given.source),
  );
  if (!last) return;
  const words = `You have a draft from ${timeOf(last.time)}: ${titleOf(last.draft)}.`;
  const goOn = () => resume(newestOf(last.draft), "opening a draft");
  notify(words, { "Go on with it": goOn }, { lasting: true });
}
