export const byId = (id) => document.getElementById(id);

export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Children that are strings become text, so nothing that a user typed is ever read as HTML. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export const button = (words, onclick, className = "") =>
  make("button", { type: "button", onclick, className }, words);

export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** Make `opener` choose a file through the hidden `input`. */
export function onFileChosen(opener, input, use) {
  opener.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const [file] = input.files;
    // Otherwise choosing the same file again, after correcting it, would do nothing.
    input.value = "";
    if (file) use(file);
  });
}
