export class Refusal extends Error {
  constructor(problems) {
    super(problems.map(({ message, hint }) => `${message} ${hint}`.trim()).join(" "));
    this.problems = problems;
  }
}

const UNREACHABLE = {
  message: "The page cannot reach replicheck.",
  hint: "Check that replicate serve is still running. What you typed is kept in this tab.",
};

/** GET without a body, PUT for a file, and POST for anything else. */
export async function send(path, body, signal) {
  const options = { signal };
  if (body instanceof Blob) {
    Object.assign(options, { method: "PUT", body });
  } else if (body) {
    const headers = { "Content-Type": "application/json" };
    Object.assign(options, { method: "POST", headers, body: JSON.stringify(body) });
  }
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Refusal([UNREACHABLE]);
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

export const sendFile = (path, file) => ask(`${path}?name=${encodeURIComponent(file.name)}`, file);
