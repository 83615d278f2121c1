// Keeping in touch with the server, which can stop and start again, and with the spec on disk.
import { forgetPreviews } from "../form/files.js";
import { change, draft, isEdited, open, remember } from "../study/draft.js";
import { state } from "../study/state.js";
import { same } from "../study/trees.js";
import { button, byId, draw, h, sleep } from "./dom.js";
import { ask, sendFilesAgain } from "./server.js";

// In milliseconds.
const POLL = 500;
// An editor that saves by renaming leaves no file for a moment.
const MISSES_TO_TELL = 3;
const NOT_STORED =
  "This browser cannot keep a draft of your work. Save the study before you leave.";

/** `run` tells one start of the server from the next. */
export async function keepInTouch({ run, given, layout }) {
  let [wasDown, stamp, misses] = [false, null, 0];
  for (; ; await sleep(POLL)) {
    const status = await ask("status").catch((refusal) => {
      draw(byId("connection"), h("p", { className: "notice" }, refusal.message));
    });
    if (!status) {
      wasDown = true;
      continue;
    }
    if (status.layout !== layout.stamp) return location.reload();
    if (status.run !== run) await sendFilesAgain();
    const following = status.given?.source === draft.source;
    const filesChanged = following && stamp && status.given.stamp && status.given.stamp !== stamp;
    if (wasDown || status.run !== run || filesChanged) {
      forgetPreviews();
      change({});
    }
    [wasDown, run, given, stamp] = [false, status.run, status.given, status.given?.stamp ?? stamp];
    misses = following && given.unreadable ? misses + 1 : 0;
    const lost =
      misses >= MISSES_TO_TELL && `${given.file} is not being followed. ${given.unreadable}`;
    const notice =
      lost || (!state.isStored && NOT_STORED) || (following && !given.unreadable && compare(given));
    draw(byId("connection"), notice && h("p", { className: "notice" }, notice));
    const words = isEdited() ? "Edited here, but never changed on disk:" : "Following";
    const copies = Object.keys(draft.uploads).join(", ");
    const but = copies && `, with a copy of ${copies} as you chose it`;
    byId("following").textContent = following ? `${words} ${given.file}${but}` : "";
  }
}

/** Take over what has changed on disk, or give the question to ask if that would lose edits. */
function compare(given) {
  const { text, lock, file } = given;
  const opened = [text, lock];
  if (same(opened, draft.opened)) return null;
  const [textBefore, lockBefore] = draft.opened;
  const keepsText = text === textBefore || text === draft.text;
  const keepsLock = lock === lockBefore || lock === draft.lock;
  if ((keepsText || draft.text === textBefore) && (keepsLock || draft.lock === lockBefore)) {
    change({
      opened,
      ...(!keepsText && { base: text, text, tree: null }),
      ...(!keepsLock && { lock }),
    });
    return null;
  }
  return [
    h("span", {}, `${file} has changed on disk, and you have edits here.`),
    button("Load the file", () => open(given, `loading ${file}`)),
    button("Keep my edits", () => remember({ opened })),
  ];
}
