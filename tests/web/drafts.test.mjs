// The logic of drafts and undo, without a browser. Run with: node --test tests/web/*.test.mjs
import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { state } from "../../templates/web/study/state.js";
import { draftOfTab, newestOf, storedDrafts } from "../../templates/web/study/storage.js";

class Storage {
  getItem(key) {
    return this[key] ?? null;
  }
  setItem(key, text) {
    this[key] = text;
  }
  removeItem(key) {
    delete this[key];
  }
}

const text = { kind: "text" };
const row = { kind: "section", fields: { n: text, events: text } };
const groups = { kind: "map", item: row, name: text };
state.layout = { kind: "section", stamp: "1", fields: { title: text, groups } };

let tabs = 0;

/** Each tab has a module of its own, and all have one local storage. */
async function newTab(opened = {}) {
  tabs += 1;
  const tab = await import(`../../templates/web/study/draft.js?${tabs}`);
  tab.open(opened);
  return tab;
}

const stored = () => storedDrafts().map(({ draft }) => [draft.text, draft.lock]);

beforeEach(() => {
  Object.assign(globalThis, { localStorage: new Storage(), sessionStorage: new Storage() });
});

test("typing is one change until a pause, and a new change ends Redo", async (context) => {
  let now = 0;
  context.mock.method(Date, "now", () => now);
  const { draft, editText, undo, redo, steps } = await newTab();
  for (const [time, typed] of [
    [0, "a"],
    [1000, "ab"],
    [5000, "abc"],
  ]) {
    now = Number(time);
    editText(typed);
  }
  undo();
  assert.equal(draft.text, "ab");
  undo();
  assert.deepEqual([draft.text, stored()], ["", []]);
  redo();
  assert.deepEqual(stored(), [["ab", null]]);
  editText("x");
  assert.equal(steps().redo, undefined);
});

test("Undo and Redo never take a lock away, nor bring back an older one", async () => {
  const { draft, editText, setLock, undo, redo } = await newTab({ text: "plan" });
  editText("typed");
  setLock("first");
  undo();
  assert.deepEqual(stored(), [["plan", "first"]]);
  setLock("amended");
  redo();
  assert.deepEqual([draft.text, draft.lock], ["typed", "amended"]);
});

test("a copy without the lock leaves the locked draft, to which Undo returns", async () => {
  const { draft, editText, setLock, copyWithoutLock, undo } = await newTab();
  editText("plan");
  setLock("lock");
  copyWithoutLock();
  editText("other");
  assert.deepEqual(stored().sort(), [
    ["other", null],
    ["plan", "lock"],
  ]);
  undo();
  undo();
  assert.deepEqual([draft.text, draft.lock], ["plan", "lock"]);
});

test("a draft that was listed earlier opens as another tab has left it", async () => {
  const first = await newTab();
  first.editText("old");
  const [listed] = storedDrafts();
  first.resume(draftOfTab());
  first.editText("new");
  first.setLock("lock");
  const second = await newTab();
  second.resume(newestOf(listed.draft));
  assert.deepEqual([second.draft.text, stored()], ["new", [["new", "lock"]]]);
});

test("no tab deletes or writes over a version that it has not seen", async () => {
  const first = await newTab();
  first.editText("old");
  const duplicated = draftOfTab();
  first.setLock("lock");
  const second = await newTab();
  second.resume(duplicated);
  second.editText("mine");
  assert.deepEqual(stored().sort(), [
    ["mine", null],
    ["old", "lock"],
  ]);
});

test("saving counts until the next edit, also after Undo", async () => {
  const { editText, remember, isUnsaved, undo } = await newTab({ text: "a" });
  editText("b");
  remember({ saved: ["b", null] });
  assert.equal(isUnsaved(), false);
  editText("c");
  assert.equal(isUnsaved(), true);
  undo();
  assert.equal(isUnsaved(), false);
});

test("a study like an example has its rows and columns, and nothing else of it", async () => {
  const { draft, remember, startAlike, current } = await newTab({ source: "x", is_example: true });
  const rows = [{ name: "a", value: { n: "30", events: "21" } }];
  remember({ values: { title: "Invented", groups: { rows, columns: ["n", "events"] } } });
  startAlike();
  assert.deepEqual([draft.isExample, draft.source, current().tree.size], [false, "", 0]);
  assert.deepEqual(draft.values.groups, {
    rows: [{ name: "", value: { n: null, events: null } }],
    columns: ["n", "events"],
  });
});

test("storage that is full is noticed, and the work goes on", async () => {
  const { draft, editText } = await newTab();
  mock.method(localStorage, "setItem", () => assert.fail("full"));
  editText("a");
  assert.deepEqual([draft.text, state.isStored], ["a", false]);
});
