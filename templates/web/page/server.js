export class Refusal extends Error {
  constructor(problems) {
    super(problems.map(({ message, hint = "" }) => `${message} ${hint}`.trim()).join(" "));
    this.problems = problems;
  }
}

export class Unreachable extends Refusal {
  constructor() {
    const hint =
      "Start replicate serve again, and the page carries on. You can still edit and save.";
    super([{ message: "The page cannot reach replicheck.", hint }]);
  }
}

const SECRET = "replicheck-secret";

/** The secret in the printed address. It is stored, so that a bookmark or a new tab works too. */
function takeSecret() {
  const given = new URLSearchParams(location.search).get("secret");
  try {
    if (!given) return localStorage.getItem(SECRET);
    localStorage.setItem(SECRET, given);
    history.replaceState(null, "", "/");
  } catch {
    // Without storage it stays in the address, for a reload.
  }
  return given;
}

const secret = takeSecret();

// The files that this tab has sent, for a server that has been started anew. They are not stored.
const sent = [];

/** GET without a body, PUT for a file, and POST for anything else. */
export async function send(path, body, signal) {
  // A last request to cancel must outlive a tab that is being closed.
  const options = { signal, headers: { "X-Secret": secret ?? "" }, keepalive: path === "cancel" };
  if (body instanceof Blob) {
    Object.assign(options, { method: "PUT", body });
  } else if (body) {
    options.headers["Content-Type"] = "application/json";
    Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  }
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Unreachable();
  });
  if (!response.ok) throw new Refusal((await response.json()).problems);
  return response;
}

/** Never resolves with an answer once `signal` has been aborted. */
export async function ask(path, body, signal) {
  const answer = await (await send(path, body, signal)).json();
  signal?.throwIfAborted();
  return answer;
}

export async function sendFile(route, file, source = "") {
  const path = `${route}?${new URLSearchParams({ name: file.name, source })}`;
  // The server would hang up in the middle of a file that is too large.
  await ask(`room?bytes=${file.size}`);
  const answer = await ask(path, file);
  sent.push([path, file]);
  return answer;
}

/** A file that has changed on disk since cannot be sent, and the form then asks for it. */
export const sendFilesAgain = () => Promise.allSettled(sent.map(([path, file]) => ask(path, file)));
