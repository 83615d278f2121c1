// The frame of the page: its views, menus and notices.
import { all, button, byId, draw, h } from "./dom.js";

export function showView(name) {
  document.body.dataset.view = name;
  for (const tab of all("nav [data-show]")) tab.ariaPressed = tab.dataset.show === name;
}

let isLasting = false;

/** `actions` are buttons, by their words. A notice goes with the next change, unless it lasts. */
export function notify(words, actions = {}, { lasting = false } = {}) {
  isLasting = lasting;
  const buttons = Object.entries({ ...actions, Dismiss() {} }).map(([label, action]) =>
    button(label, () => {
      notify("");
      action();
    }),
  );
  draw(byId("notice"), words && h("p", { className: "notice" }, h("span", {}, words), buttons));
}

export const tell = (refusal) => notify(refusal.message);

export const dropNotice = (evenIfLasting) => (evenIfLasting || !isLasting) && notify("");

function close(menu) {
  if (menu.open && menu.contains(document.activeElement)) menu.firstElementChild.focus();
  menu.open = false;
}

export function setUpViews() {
  for (const opener of all("[data-show]")) {
    opener.addEventListener("click", () => showView(opener.dataset.show));
  }
  // On a wide screen the report is always there, and has no tab.
  matchMedia("(max-width: 60rem)").addEventListener("change", () => {
    if (document.body.dataset.view === "report") showView("form");
  });
  for (const menu of all(".menu")) {
    menu.addEventListener("click", ({ target }) => target.closest("button") && close(menu));
    menu.addEventListener("keydown", ({ key }) => key === "Escape" && close(menu));
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, ({ target }) => {
        if (!menu.contains(target)) menu.open = false;
      });
    }
    // A click in the report reaches this page only as a loss of focus.
    addEventListener("blur", () => (menu.open = false));
  }
}
