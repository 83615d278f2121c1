import { drawForm } from "./form/form.js";
import { keepInTouch } from "./page/connection.js";
import { draw, h } from "./page/dom.js";
import { setUpDownloads } from "./page/downloads.js";
import { drawHistory, setUpHistory } from "./page/history.js";
import { setUpOpening } from "./page/opening.js";
import { ask } from "./page/server.js";
import { setUpStopping, update } from "./page/update.js";
import { setUpViews } from "./page/views.js";
import { drawYaml } from "./page/yaml.js";
import { isUnsaved, onChange } from "./study/draft.js";
import { onShow, state } from "./study/state.js";

function run(start) {
  state.layout = start.layout;
  onShow(() => {
    drawForm();
    drawYaml();
    drawHistory();
  });
  onChange(update);
  setUpViews();
  setUpHistory();
  setUpDownloads();
  setUpStopping();
  setUpOpening(start);
  keepInTouch(start);
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
}

ask("start").then(run, (refusal) => {
  draw(document.body, h("p", { className: "notice" }, refusal.message));
});
