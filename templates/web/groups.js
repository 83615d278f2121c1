// A study's table of groups.
import { all, button, byId, make } from "./dom.js";
import { draft, editField } from "./draft.js";
import { ask } from "./server.js";
import { valueOf } from "./values.js";

export const CELLS = { name: "name", n: "n", mean: "mean", sd: "SD", label: "label" };

const tables = {};
const blank = (name = "") => ({ key: null, name, n: "", mean: "", sd: "", label: "", spread: "" });
const part = (study, selector) => byId(`${study}.groups`).querySelector(selector);

export function showGroups(study) {
  let rows = valueOf(`${study}.groups`) ?? [];
  if (!rows.length) {
    const known = study === "new" ? all("#group-names option").map((option) => option.value) : [];
    const typed = study === "new" && valueOf("original.form") === "groups" ? tables.original : [];
    const names = typed.length ? typed.map((row) => row.name) : known;
    rows = (names.length ? names : ["", ""]).map((name) => blank(name));
  }
  tell(study, "");
  draw(study, structuredClone(rows));
}

export function findCell(study, { row, group, cell }) {
  const tidy = (name) => name.replaceAll("\u00a0", " ").trim();
  const index = row ?? tables[study].findIndex(({ name }) => tidy(name) === group);
  return part(study, ".rows").children[index]?.querySelector(`.${cell}`);
}

function draw(study, rows) {
  tables[study] = rows;
  part(study, ".rows").replaceChildren(...rows.map((row, index) => drawRow(study, row, index)));
}

function drawRow(study, row, index) {
  const inputs = Object.entries(CELLS).map(([cell, words]) => {
    const input = make("input", {
      className: cell,
      value: row[cell],
      ariaLabel: `${study} group ${index + 1} ${words}`,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: false,
      oninput: () => {
        row[cell] = input.value;
        commit(study);
      },
      onpaste: (event) => paste(event, study, index, cell),
    });
    input.setAttribute("aria-describedby", `${study}.groups-messages`);
    if (cell === "label") input.placeholder = "Label (optional)";
    if (cell === "sd" && row.spread) {
      // If it could be typed in, a corrected SE would be taken for an SD.
      const title = `${row.spread}. Change it in the YAML.`;
      Object.assign(input, { value: row.spread, readOnly: true, title });
    }
    return input;
  });
  const remove = button("×", () => {
    replace(study, tables[study].filter((other) => other !== row));
    part(study, ".add").focus();
  }, "remove");
  remove.ariaLabel = remove.title = `Remove ${study} group ${index + 1}`;
  return make("div", { className: "row" }, ...inputs, remove);
}

const commit = (study) => editField(`${study}.groups`, structuredClone(tables[study]));

function replace(study, rows) {
  draw(study, rows);
  commit(study);
}

function tell(study, words, failed = false) {
  part(study, ".pasted").textContent = words;
  part(study, ".pasted").classList.toggle("failed", failed);
}

async function paste(event, study, row, cell) {
  const text = event.clipboardData.getData("text/plain");
  if (!/[\t\n\r]/.test(text.trim())) return;
  event.preventDefault();
  const { base } = draft;
  try {
    const { rows, note } = await ask("paste", { text, rows: tables[study], row, cell });
    if (base !== draft.base) return;
    replace(study, rows);
    tell(study, note);
    findCell(study, { row: Math.min(row, rows.length - 1), cell }).focus();
  } catch (refusal) {
    tell(study, `Nothing was pasted. ${refusal.message}`, true);
  }
}

export function setUpGroups(study) {
  part(study, ".add").addEventListener("click", () => {
    replace(study, [...tables[study], blank()]);
    findCell(study, { row: tables[study].length - 1, cell: "name" }).focus();
  });
}
