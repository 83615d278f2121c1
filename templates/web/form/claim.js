// Building a claim by picking groups.
import { button, buttonIf, h } from "../page/dom.js";
import { itemsOf } from "../study/collect.js";
import { originalAt, show } from "../study/state.js";
import { option } from "./fields.js";
import { goTo, idOf } from "./spots.js";

const RELATIONS = [
  [">", "is above"],
  ["<", "is below"],
  ["=", "equals"],
];
const SAME = "same order";
const picked = new Map();

export function claimBuilder(spot) {
  const original = originalAt(spot);
  const { groups, names_groups, same } = original;
  const lines = itemsOf(spot);
  const add = (line) => {
    const others = lines.filter((other) => other !== line && other !== SAME);
    spot.set([...others, line], `adding ${line}`);
    if (line === SAME) goTo(spot.at);
  };
  const canBuild = groups.length > 0 || names_groups;
  return h(
    "div",
    { className: "builder" },
    canBuild && comparison(idOf(spot.at), original, add),
    same &&
      spot.part?.[0] !== "controls" &&
      !lines.length &&
      button(same, () => add(SAME), canBuild ? "add" : ""),
  );
}

function comparison(id, { groups, no_effect = "0" }, add) {
  const own = picked.get(id) ?? {};
  const part = (key, label, choices) => {
    const keep = ({ target }) => {
      picked.set(id, { ...own, [key]: target.value });
      show();
    };
    if (!choices) {
      const typed = { value: own[key] ?? "", placeholder: "A group's name", oninput: keep };
      return { value: spelt(typed.value), control: h("input", { "aria-label": label, ...typed }) };
    }
    const [value] = choices.find(([choice]) => choice === own[key]) ?? choices[0];
    const properties = { "aria-label": label, value, onchange: keep };
    return { value, control: h("select", properties, choices.map(option)) };
  };
  // A result from a paper may have no groups, and the claim is then what names them.
  const names = groups.length > 0 && groups.map(({ spelt, name }) => [spelt, name]);
  const first = part(names ? "first" : "first name", "Compare", names);
  const parts = [
    first,
    part("relation", "Relation", RELATIONS),
    part(
      names ? "second" : "second name",
      "Compare with",
      names && besides(first.value, names, no_effect),
    ),
  ];
  const values = parts.map(({ value }) => value);
  const use = () => add(values.join(" "));
  return h(
    "div",
    { className: "line", role: "group", "aria-label": "Build a comparison" },
    parts.map(({ control }) => control),
    buttonIf(values.every(Boolean), "Add", use, "", { title: "Add to the claim" }),
  );
}

function besides(first, names, none) {
  const others = names.filter(([name]) => name !== first);
  const all = [`(${others.map(([name]) => name).join(", ")})`, "all the others"];
  return [...others, ...(others.length > 1 ? [all] : []), [none, none === "0" ? "zero" : none]];
}

function spelt(typed) {
  const name = typed.trim();
  return /^(\p{L}[\p{L}\d_]*)?$/u.test(name) ? name : `\`${name}\``;
}
