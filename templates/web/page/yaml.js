// The YAML view.
import { lineLink, problemBox } from "../form/notes.js";
import { draft, editText } from "../study/draft.js";
import { state } from "../study/state.js";
import { byId, draw, yamlBox } from "./dom.js";

export function drawYaml() {
  const yaml = yamlBox();
  // Typing over a text that lacks the form's last edit would lose that edit.
  yaml.readOnly = draft.text === null || draft.isExample;
  byId("yaml-held").hidden = draft.text !== null || document.body.dataset.state === "working";
  const text = draft.text ?? (yaml.value || draft.base);
  if (yaml.value !== text) yaml.value = text;
  yaml.oninput = () => editText(yaml.value);
  const boxes = state.problems.map((one) => problemBox(one, lineLink(one), one.hint));
  draw(byId("yaml-problems"), boxes);
}
