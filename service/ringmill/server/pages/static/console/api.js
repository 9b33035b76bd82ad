// The server's public API. Paths are relative, so that the console works behind a proxy's prefix.

const TOKEN = "ringmill-token";
const POLL_DEADLINE_MS = 8000;

export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: (value) => sessionStorage.setItem(TOKEN, value),
  forget: () => sessionStorage.removeItem(TOKEN),
};

/** The server answered, and said no. Any other error means that it did not answer. */
export class Refusal extends Error {
  constructor({ code, message, field }) {
    super(message);
    Object.assign(this, { code, field });
  }
}

/** With a body it is a POST. */
export async function call(path, body, signal = AbortSignal.timeout(POLL_DEADLINE_MS)) {
  const headers = token.get() ? { Authorization: `Bearer ${token.get()}` } : {};
  const method = body ? "POST" : "GET";
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) });
  const reply = await response.json();
  if (!response.ok) throw reply.error?.code ? new Refusal(reply.error) : new Error("No answer");
  return reply;
}

/** Prometheus's text, or null if this port has no metrics. */
export async function scrape() {
  const signal = AbortSignal.timeout(POLL_DEADLINE_MS);
  const response = await fetch("metrics", { signal, cache: "no-store" });
  return response.ok ? response.text() : null;
}

export function curlCommand(path, body) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  return [
    `curl -s ${quoted(new URL(path, location.href).href)}`,
    ...(token.get() ? ['-H "Authorization: Bearer $RINGMILL_TOKEN"'] : []),
    `-d ${quoted(JSON.stringify(body))}`,
  ].join(" \\\n  ");
}
