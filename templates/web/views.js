// The frame of the page: its views, menus and notices.
import { all, byId } from "./dom.js";

export function showView(name) {
  document.body.dataset.view = name;
  for (const tab of all("nav [data-show]")) tab.ariaPressed = tab.dataset.show === name;
}

export function notify(words) {
  byId("notice").hidden = !words;
  byId("notice").firstElementChild.textContent = words;
}

function close(menu) {
  if (menu.open && menu.contains(document.activeElement)) menu.firstElementChild.focus();
  menu.open = false;
}

export function setUpViews() {
  for (const opener of all("[data-show]")) {
    opener.addEventListener("click", () => {
      showView(opener.dataset.show);
      if (!opener.closest("nav")) byId("yaml").focus();
    });
  }
  // On a wide screen the report is always there, and has no tab.
  matchMedia("(max-width: 60rem)").addEventListener("change", () => {
    if (document.body.dataset.view === "report") showView("form");
  });
  byId("notice").lastElementChild.addEventListener("click", () => notify(""));
  for (const menu of all(".menu")) {
    menu.addEventListener("click", ({ target }) => target.closest("button") && close(menu));
    menu.addEventListener("keydown", ({ key }) => key === "Escape" && close(menu));
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, ({ target }) => menu.contains(target) || (menu.open = false));
    }
    // A click in the report reaches this page only as a loss of focus.
    addEventListener("blur", () => (menu.open = false));
  }
}
