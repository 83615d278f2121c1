// Fields with a row for each name: groups, rules, weights and the like.
import { button, h } from "../page/dom.js";
import { ask } from "../page/server.js";
import { tidy } from "../study/collect.js";
import { draft } from "../study/draft.js";
import { columnsFor } from "../study/fill.js";
import { show } from "../study/state.js";
import { control, option, remover, switchOf } from "./fields.js";
import { notesAt } from "./notes.js";
import { choicesFor } from "./pickers.js";
import { goTo, idOf, inner, latest } from "./spots.js";

function blank(spot) {
  const { field } = spot;
  const known = field.seeded && choicesFor({ ...spot, field: { picks: field.seeded } });
  const names = known?.length ? known.map(([name]) => name) : Array(field.rows ?? 1).fill("");
  return { rows: names.map((name) => ({ name })), columns: field.table && columnsFor(field, []) };
}

export function map(outer) {
  const spot = Object.assign(outer, { value: outer.value ?? blank(outer) });
  const { field, value, at, label } = spot;
  const add = () => {
    spot.set({ ...value, rows: [...value.rows, { name: "" }] }, `adding to ${label}`);
    goTo([...at, "rows", value.rows.length, "name"]);
  };
  const rows = value.rows.map((_, index) => row(spot, index));
  return [
    field.table?.length > 1 && columnChooser(spot),
    field.table ? table(spot, rows) : rows.map(entry),
    h(
      "p",
      { className: "under" },
      button(`+ ${field.add ?? "Add a row"}`, add, "add"),
      field.pastes && h("span", { className: "help" }, "or paste cells from a paper or a sheet"),
    ),
  ];
}

function row(spot, index) {
  const { field, value } = spot;
  const own = value.rows[index];
  const label = `${field.name.title} ${index + 1}`;
  const replacing = (key) => (part) => ({
    ...value,
    rows: value.rows.with(index, { ...own, [key]: part }),
  });
  const remove = () => {
    spot.set({ ...value, rows: value.rows.toSpliced(index, 1) }, `removing ${label}`);
    goTo(spot.at);
  };
  const pasting = (cell) => field.pastes && ((event) => paste(event, spot, index, cell));
  const notesAt = field.table ? spot.at : [...spot.at, "rows", index];
  return {
    at: [...spot.at, "rows", index],
    label,
    pasting,
    name: inner(spot, ["rows", index, "name"], field.name, own.name, replacing("name"), {
      label,
      notesAt,
      onpaste: pasting("name") || null,
    }),
    item: inner(spot, ["rows", index, "value"], field.item, own.value, replacing("value"), {
      label: `${label}: ${field.item.title}`,
      notesAt,
      row: tidy(own.name),
      ...(field.parts && { part: [...spot.at, tidy(own.name)] }),
    }),
    remover: remover(label, remove),
  };
}

function entry({ at, name, item, remover }) {
  const isShort = ["text", "choice"].includes(item.field.kind) && !item.field.long;
  const value = h("div", { className: "body" }, control(item));
  return h(
    "div",
    { id: `field:${idOf(at)}`, className: isShort ? "entry" : "entry boxed" },
    h("div", { className: "line" }, control(name), isShort ? value : switchOf(item), remover),
    !isShort && value,
    notesAt(at),
  );
}

function table({ field, value }, rows) {
  const { fields } = field.item;
  const heading = (key, { title, number }) =>
    h("th", { scope: "col", className: `of-${key}${number ? " number" : ""}` }, title);
  const lines = rows.map(({ name, item, label, pasting, remover }) => {
    const cells = value.columns.map((key) => {
      const replaced = (part) => ({ ...item.value, [key]: part });
      const more = { label: `${label}: ${fields[key].title}`, onpaste: pasting(key) || null };
      const cell = inner(item, [key], fields[key], item.value?.[key], replaced, more);
      return h("td", { className: `of-${key}` }, control(cell));
    });
    return h("tr", {}, h("td", {}, control(name)), cells, h("td", {}, remover));
  });
  const headings = [heading("name", field.name), value.columns.map((k) => heading(k, fields[k]))];
  const head = h("tr", {}, headings, h("td", { className: "of-remover" }));
  const whole = h("table", { className: "rows" }, h("thead", {}, head), h("tbody", {}, lines));
  return h("div", { className: "scrolls" }, whole);
}

function columnChooser(spot) {
  const { table } = spot.field;
  const chosen = table.findIndex(({ columns }) => `${columns}` === `${spot.value.columns}`);
  const onchange = ({ target }) =>
    spot.set({ ...spot.value, columns: table[target.value].columns }, "the columns");
  const options = table.map(({ title }, index) => option([`${index}`, title]));
  const list = h(
    "select",
    { className: "switch", value: `${chosen}`, onchange },
    chosen < 0 && h("option", { value: "-1", disabled: true }, "a mixture"),
    options,
  );
  return h("label", { className: "columns" }, "For each I have ", list);
}

/** Cells pasted into a table of groups. */
async function paste(event, spot, row, cell) {
  const text = event.clipboardData.getData("text/plain");
  const isOneValue = !/[\t\n\r]|\d[a-z*]*\)?[,;]?\s+[-−(±.\d]|\d;.*\d|\d,.*,.*\d|= ?[-−.\d]/.test(
    text.trim(),
  );
  const isName = cell === "name" && !/[\t\n\r]|\d.*[\s,;].*\d/.test(text.trim());
  if (isOneValue || isName) return;
  event.preventDefault();
  const { id } = draft;
  const { fields } = spot.field.item;
  const asked = {
    text,
    row,
    cell,
    names: spot.value.rows.map(({ name }) => name),
    columns: Object.fromEntries(spot.value.columns.map((key) => [key, fields[key].title])),
  };
  try {
    const { rows, note } = await ask("paste", asked);
    const now = latest(spot);
    if (id !== draft.id || !now) return;
    const placed = rows.map(({ kept, cells: { name, ...cells } }) => {
      const before = now.value.rows[kept];
      return { name: name ?? before?.name ?? "", value: { ...before?.value, ...cells } };
    });
    now.set({ ...now.value, rows: placed }, "the paste");
    show({ lastAction: [{ at: spot.at, text: note }] });
    const at = cell === "name" ? ["name"] : ["value", cell];
    goTo([...spot.at, "rows", Math.min(row, rows.length - 1), ...at]);
  } catch (refusal) {
    show({ lastAction: [{ at: spot.at, message: `Nothing was pasted. ${refusal.message}` }] });
  }
}
