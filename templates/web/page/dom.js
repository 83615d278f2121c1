export const byId = (id) => document.getElementById(id);

export const yamlBox = () => /** @type {HTMLTextAreaElement} */ (byId("yaml"));

/** @param {ParentNode} root */
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/**
 * The description of an element, for `draw`. Children that are strings become text, so nothing
 * that a user typed is ever read as HTML. Those that are empty or false are left out.
 */
export const h = (tag, properties = {}, ...children) => ({
  tag,
  properties,
  children: children.flat(Infinity).filter(Boolean),
});

export const button = (words, onclick, className = "", more = {}) =>
  h("button", { type: "button", onclick, className, ...more }, words);

/** It stays in place while it is not `usable`, or the keyboard would lose its position. */
export const buttonIf = (usable, words, onclick, className = "", more = {}) =>
  button(words, () => usable && onclick(), className, {
    ...more,
    "aria-disabled": !usable && "true",
  });

/** Give `parent` these children. Elements that stay are not touched, so they keep the focus. */
export function draw(parent, ...described) {
  const children = described.flat(Infinity).filter(Boolean);
  const before = new Map([...parent.childNodes].map((node) => [node.drawnAs, node]));
  const counts = new Map();
  const nodes = children.map((child) => {
    const kind = [child.tag, child.properties?.id ?? child.properties?.className].join(" ");
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    const drawnAs = `${kind} ${counts.get(kind)}`;
    const node =
      before.get(drawnAs) ??
      (child.tag ? document.createElement(child.tag) : document.createTextNode(""));
    if (child.tag) refresh(node, child);
    else if (node.data !== child) node.data = child;
    return Object.assign(node, { drawnAs });
  });
  const staying = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!staying.has(node)) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index]);
  });
}

const isAttribute = (name) => name.includes("-") || ["list", "role", "title"].includes(name);

function refresh(element, { properties, children }) {
  // A list's value can be set only once it has its options.
  draw(element, children);
  for (const name of Object.keys({ ...element.drawnWith, ...properties })) {
    const value = properties[name];
    if (!isAttribute(name)) {
      if (element[name] !== value) element[name] = value ?? "";
    } else if (value) element.setAttribute(name, value);
    else element.removeAttribute(name);
  }
  element.drawnWith = properties;
}

/** Open the browser's dialog for choosing files. */
export function chooseFiles(use, { multiple = true, accept = "" } = {}) {
  // Firefox does not always open an input's dialog a second time.
  const input = document.createElement("input");
  Object.assign(input, { type: "file", id: "chooser", hidden: true, multiple, accept });
  byId("chooser").replaceWith(input);
  input.onchange = () => input.files.length && use([...input.files]);
  input.click();
}
