// The report beside the form, and whether it is up to date.
import { all, byId } from "./dom.js";

const frame = /** @type {HTMLIFrameElement} */ (byId("report"));
const loaded = new Promise((done) => {
  const page = frame.contentDocument;
  if (page.URL.endsWith("/frame") && page.readyState === "complete") done(null);
  frame.addEventListener("load", done);
});
let hasReport = false;

/** "working", "current", "incomplete", "faulty" or "stopped". Only a current one is saved. */
export function setState(state, words) {
  const current = state === "current";
  document.body.dataset.state = state;
  for (const download of all("[data-format]")) download.disabled = !current;
  byId("not-yet").hidden = current;
  byId("stale").hidden = current || !hasReport;
  byId("report-view").classList.toggle("empty", !hasReport);
  if (state === "working") return;
  byId("status").textContent = words;
  byId("waiting").hidden = current;
  byId("first-time").hidden = hasReport || state === "faulty";
  byId("waiting").firstElementChild.textContent = hasReport
    ? "The report below is out of date"
    : "Your report will appear here";
}

export function forgetReport() {
  hasReport = false;
  byId("waiting").hidden = true;
}

/** The frame keeps its document and takes new content, so that it stays where it was scrolled. */
export async function showReport(html, signal) {
  await loaded;
  const page = frame.contentDocument;
  const fresh = page.createElement("html");
  fresh.innerHTML = html;
  // The frame has its own policy, and each of these would be added to it for good.
  for (const policy of all("meta[http-equiv]", fresh)) policy.remove();
  // A figure has no height until it has loaded, which would pull the text up.
  await Promise.allSettled(all("img", fresh).map((figure) => figure.decode()));
  signal.throwIfAborted();
  const top = hasReport ? frame.contentWindow.scrollY : 0;
  page.documentElement.replaceChildren(...fresh.children);
  frame.contentWindow.scrollTo(0, top);
  hasReport = true;
}
