// Under the hypothesis: what it expands to, and the names that it can use.
import { button, byId, make } from "./dom.js";

let offered = "";

export function showExpanded(hypotheses) {
  const lines = hypotheses.map(({ name, constraints }) => make(
    "p",
    { className: "chips" },
    make("span", {}, hypotheses.length > 1 ? `${name}:` : "Read as:"),
    ...constraints.map((text) => make("code", {}, text)),
  ));
  byId("expanded").replaceChildren(...lines);
}

export function showNames(groups) {
  byId("names").hidden = !groups.length || byId("h_rf").hidden;
  if (offered === JSON.stringify(groups)) return;
  offered = JSON.stringify(groups);
  const buttons = groups.map(({ spelt }) => button(spelt, () => insert(spelt)));
  byId("names").replaceChildren(make("span", {}, "Insert:"), ...buttons);
  byId("group-names").replaceChildren(...groups.map(({ name }) => make("option", { value: name })));
}

function insert(text) {
  const field = byId("h_rf");
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.focus();
  field.dispatchEvent(new Event("input"));
}
