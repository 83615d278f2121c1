// Long work on the server: showing how far it is, and stopping it when the study changes.
import { byId, sleep } from "./dom.js";
import { ask } from "./server.js";

// In milliseconds.
const POLL = 400;

const tab = crypto.randomUUID();
let [number, running, busy] = [0, new AbortController(), 0];

/** Stop what was started for the study as it stood. Gives the signal for the work that follows. */
export function cancelWork() {
  running.abort();
  running = new AbortController();
  number += 1;
  if (busy) ask("cancel", { tab, number }).catch(() => {});
  return running.signal;
}

/** The answer of `work`, or null if the study has changed meanwhile. */
export async function whileWanted(work) {
  const { signal } = running;
  const done = new AbortController();
  busy += 1;
  showProgress(AbortSignal.any([signal, done.signal])).catch(() => {});
  try {
    return await work({ tab, number }, signal);
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  } finally {
    done.abort();
    busy -= 1;
    if (!busy) showStage("");
  }
}

function showStage(words) {
  byId("stage").textContent = words;
  byId("stop").hidden = !words;
}

async function showProgress(signal) {
  const start = Date.now();
  for (await sleep(POLL); !signal.aborted; await sleep(POLL)) {
    const { stage, draws } = await ask(`progress/${tab}`, null, signal);
    const simulated = draws ? `${draws.toLocaleString("en")} studies simulated, ` : "";
    showStage(`${stage}: ${simulated}${Math.round((Date.now() - start) / 1000)} s`);
  }
}

addEventListener("pagehide", () => {
  if (busy) ask("cancel", { tab, number: number + 1 }).catch(() => {});
});
