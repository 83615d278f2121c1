// The control for each kind of field. Sections and tables have files of their own.
import { button, h } from "../page/dom.js";
import { asWhole } from "../study/trees.js";
import { choose, chooser, chosenOf, control, option, remover } from "./fields.js";
import { fileControl } from "./files.js";
import { notesAt, toneAt } from "./notes.js";
import { choicesFor } from "./pickers.js";
import { section } from "./sections.js";
import { goTo, idOf, inner } from "./spots.js";
import { map } from "./tables.js";

// More values than this are picked from a list, not ticked.
const MOST_TICKS = 12;

function text(spot) {
  const { field, at, label } = spot;
  const [id, value, tone] = [idOf(at), spot.value ?? "", toneAt(at)];
  const shared = {
    id,
    value,
    "aria-label": label,
    "aria-invalid": tone === "problem" && "true",
    "aria-describedby": tone && `notes:${idOf(spot.notesAt ?? at)}`,
    className: [tone === "to-do" && tone, field.code && "code", field.number && "number"]
      .filter(Boolean)
      .join(" "),
  };
  const choices = choicesFor(spot);
  if (choices && !field.open) {
    const listed = !value || choices.some(([choice]) => choice === value);
    const options = [["", field.blank ?? "Choose…"], ...choices, ...(listed ? [] : [[value]])];
    const onchange = ({ target }) => spot.set(target.value);
    return h("select", { ...shared, onchange }, options.map(option));
  }
  const typed = {
    ...shared,
    placeholder: field.placeholder ?? "",
    autocomplete: "off",
    style: field.number ? `--length: ${value.length}` : "",
    spellcheck: Boolean(field.long && !field.code),
    oninput: ({ target }) => spot.set(target.value, label, "typed"),
  };
  if (field.long || value.includes("\n")) return h("textarea", { ...typed, rows: 1 });
  return [
    h("input", { ...typed, onpaste: spot.onpaste, list: choices && `choices:${id}` }),
    choices && h("datalist", { id: `choices:${id}` }, choices.map(option)),
  ];
}

function list(spot) {
  const { field, label, at } = spot;
  const choices = field.item.picks === "level" && choicesFor({ ...spot, field: field.item });
  if (choices && choices.length <= MOST_TICKS) return ticks(spot, choices);
  const length = Math.max(spot.value?.length ?? 0, field.size ?? 1);
  const items = Array.from({ length }, (_, index) => spot.value?.[index]);
  const lines = items.map((item, index) => {
    const own = length > 1 ? `${label} ${index + 1}` : label;
    const isPicked = (to) => choicesFor({ ...spot, field: field.item })?.some(([x]) => x === to);
    const replaced = (to) => items.with(index, isPicked(to) ? asWhole(to) : to);
    const one = inner(spot, [index], field.item, item?.whole ?? item, replaced, {
      label: own,
      notesAt: spot.notesAt ?? at,
    });
    const remove = () => {
      spot.set(items.toSpliced(index, 1), `removing ${own}`);
      goTo(at);
    };
    const removable = length > (field.size ?? 1);
    return h("div", { className: "item" }, control(one), removable && remover(own, remove));
  });
  const add = () => {
    spot.set([...items, undefined], `adding to ${label}`);
    goTo([...at, length]);
  };
  const words = `+ ${field.add ?? "Add another"}`;
  return [
    h("div", { className: field.size ? "items side-by-side" : "items" }, lines),
    !field.size &&
      items.at(-1) &&
      button(words, add, "add", { "aria-label": `${words}: ${label}` }),
  ];
}

function ticks(spot, choices) {
  // Values match whatever their letter case.
  const is = (one) => (other) => one.toLowerCase() === other.toLowerCase();
  const ticked = (spot.value ?? []).filter(Boolean).map((item) => item.whole ?? item);
  const absent = ticked.filter((value) => !choices.map(([choice]) => choice).some(is(value)));
  const boxes = [...choices, ...absent.map((value) => [value])].map(([value, words]) => {
    const checked = ticked.some(is(value));
    const others = ticked.filter((other) => !is(value)(other));
    const onchange = () => spot.set((checked ? others : [...others, value]).map(asWhole));
    return h("label", {}, h("input", { type: "checkbox", checked, onchange }), words ?? value);
  });
  return h("div", { className: "ticks", role: "group", "aria-label": spot.label }, boxes);
}

/** A field that can be given in several ways, and the choice between those. */
function either(spot) {
  const { field, value } = spot;
  const chosen = chosenOf(spot);
  const own = field.options[chosen];
  const replaced = (part) => ({
    chosen,
    options: Object.assign([...(value?.options ?? [])], { [chosen]: part }),
  });
  const isPlain = own?.kind !== "section" && !field.leads;
  const label = isPlain ? spot.label : own?.title;
  const part =
    own &&
    own.kind !== "fixed" &&
    inner(spot, ["options", chosen], own, value?.options[chosen], replaced, { label });
  return [
    field.question && cards(spot, chosen),
    field.leads && chooser(spot, spot.label),
    field.question && own?.help && h("p", { className: "help" }, own.help),
    part && control(part),
    part && own.key && notesAt(part.at),
  ];
}

function cards(spot, chosen) {
  const { options, question } = spot.field;
  const radios = options.map(({ title, help }, index) => {
    const properties = { type: "radio", name: idOf(spot.at), checked: index === chosen };
    const radio = h("input", { ...properties, onchange: () => choose(spot, index) });
    return h("label", {}, radio, h("span", {}, title, chosen === null && h("small", {}, help)));
  });
  return [
    h("p", { className: "label" }, question),
    h("div", { className: "cards", role: "radiogroup", "aria-label": question }, radios),
  ];
}

export const CONTROLS = { text, choice: text, list, map, section, either, file: fileControl };
