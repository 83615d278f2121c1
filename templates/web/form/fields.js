// What every kind of field is drawn with: its label, its help and what there is to say about it.
import { button, h } from "../page/dom.js";
import { notesAt } from "./notes.js";
import { goTo, idOf } from "./spots.js";

/** Fields hold fields, so each spot carries the `controls` that draw every kind. */
export const control = (spot) => spot.controls[spot.field.file ? "file" : spot.field.kind](spot);

/** `beside` are buttons for the end of the label's line. */
export function labelled(spot, beside, body = control(spot)) {
  const { field, at } = spot;
  const label = h("span", { className: "label", onclick: () => goTo(at) }, field.title);
  const isCompound = !["text", "choice"].includes(field.kind);
  return h(
    "div",
    {
      id: `field:${idOf(at)}`,
      className: `field is-${field.kind}${field.half ? " half" : ""}`,
      role: isCompound && "group",
      "aria-label": isCompound && !field.plain && field.title,
    },
    !field.plain && h("div", { className: "head" }, label, switchOf(spot), beside),
    !field.plain && field.help && h("p", { className: "help" }, field.help),
    h("div", { className: "body" }, body),
    notesAt(at),
  );
}

export const remover = (what, onclick) =>
  button("×", onclick, "remove", { "aria-label": `Remove ${what}`, title: `Remove ${what}` });

export const option = ([value, words]) => h("option", { value }, words ?? value);

export const chosenOf = ({ field, value }) => value?.chosen ?? field.start;

export const choose = (spot, chosen) => spot.set({ options: spot.value?.options ?? [], chosen });

/** The small list beside a label, which changes how the field is given. */
export function switchOf(spot) {
  const { kind, question, leads } = spot.field;
  return kind === "either" && !question && !leads && chooser(spot, `${spot.label}: given as`);
}

export function chooser(spot, label) {
  const chosen = chosenOf(spot);
  const options = spot.field.options.map(({ title }, index) => option([`${index}`, title]));
  const properties = {
    id: spot.field.leads ? idOf(spot.at) : `switch:${idOf(spot.at)}`,
    className: spot.field.leads ? "" : "switch",
    value: `${chosen ?? ""}`,
    "aria-label": label,
    onchange: ({ target }) => choose(spot, Number(target.value)),
  };
  return h("select", properties, chosen === null && option(["", "Choose…"]), options);
}
