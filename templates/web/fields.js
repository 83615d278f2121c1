// The form as a whole.
import { setUpData, showData } from "./data.js";
import { all, byId } from "./dom.js";
import { draft, editField } from "./draft.js";
import { setUpGroups, showGroups } from "./groups.js";
import { STUDIES, form, valueOf } from "./values.js";

// The fields are filled only when their base changes, so an answer never disturbs typing.
let filledFrom = null;

const simpleFields = () => all("input[data-field], textarea[data-field], select[data-field]");

/** Fields that show another text must not be edited: their edits would go to the wrong spec. */
export function holdFields(reopened) {
  if (reopened || filledFrom !== draft.base) filledFrom = null;
  byId("form").disabled = filledFrom === null;
}

export function fillFields(read) {
  if (filledFrom !== null) return;
  filledFrom = draft.base;
  Object.assign(form, read);
  for (const field of simpleFields()) {
    field.value = valueOf(field.id) ?? "";
    if (field.matches("input") && field.id in form.defaults) {
      field.placeholder = form.defaults[field.id];
    }
  }
  for (const radio of all("[type=radio]")) radio.checked = valueOf(radio.name) === radio.value;
  for (const field of all("[data-field]")) field.hidden = field.dataset.field in form.locked;
  for (const note of all("[data-locked]")) {
    note.firstElementChild.textContent = form.locked[note.dataset.locked] ?? "";
    note.hidden = !note.firstElementChild.textContent;
  }
  STUDIES.forEach(showGroups);
  showWhatApplies();
  byId("form").disabled = false;
}

export function showUnshown(keys) {
  const partOf = (key) => {
    const [first] = key.split(".");
    return first === "plan" ? "new" : STUDIES.includes(first) ? first : "other";
  };
  for (const note of all("[data-unshown]")) {
    const own = keys.filter((key) => partOf(key) === note.dataset.unshown);
    note.hidden = !own.length;
    note.firstElementChild.textContent = own.join(", ");
  }
}

function showWhatApplies() {
  for (const part of all("[data-when]")) {
    const { when, is, isNot } = part.dataset;
    const value = valueOf(when);
    part.hidden = is ? !is.split(" ").includes(value) : value === isNot;
  }
  STUDIES.forEach(showData);
}

export function setUpFields(uploadBytes) {
  for (const field of simpleFields()) {
    field.addEventListener("input", () => {
      editField(field.id, field.value);
      showWhatApplies();
    });
  }
  for (const radio of all("[type=radio]")) {
    radio.addEventListener("change", () => {
      editField(radio.name, radio.value);
      showGroups(radio.name.split(".")[0]);
      showWhatApplies();
    });
  }
  for (const study of STUDIES) {
    setUpGroups(study);
    setUpData(study, uploadBytes);
  }
}
