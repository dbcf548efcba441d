// Requests to the server, and its token.
import { byId, onSubmit } from "./dom.js";

const form = byId("token-form");
let token = "";

function askForToken(complaint) {
  form.hidden = false;
  form.querySelector(".error").textContent = complaint;
  byId("token").select();
}

export function onToken(connect) {
  onSubmit(form, () => {
    const typed = byId("token").value.trim();
    if (!/^[!-~]+$/.test(typed)) return askForToken("A token is one word of ASCII characters.");
    token = typed;
    form.hidden = true;
    connect();
  });
}

/** The answer's JSON. A refusal is thrown, with the server's reason, and `onWarning` gets its warning. */
export async function ask(method, path, { body, onWarning, ...options } = {}) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  let response, text;
  try {
    response = await fetch(path, { method, headers, body: JSON.stringify(body), ...options });
    text = await response.text();
  } catch {
    throw new Error("The server does not answer. Is feynjit serve still running?");
  }
  if (response.status === 401) {
    askForToken(token && "The server refused this token.");
    throw new Error("Give the server's token first.");
  }
  const answer = response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : null;
  if (!response.ok) throw new Error(answer?.error ?? `The answer has the status ${response.status}.`);
  if (response.headers.has("Feynjit-Warning")) onWarning?.(response.headers.get("Feynjit-Warning"));
  return answer;
}
