// Uses a Ringmill server over REST, with types that openapi-typescript writes from /openapi.json.

import { randomUUID } from "node:crypto";
import createClient from "openapi-fetch";
import type { components, paths } from "./gen/api.js";

type Refusal = components["schemas"]["ErrorReply"];

const algorithm = "ML-KEM-768";
const token = process.env.RINGMILL_TOKEN;
const api = createClient<paths>({
  baseUrl: process.env.RINGMILL_URL ?? "http://127.0.0.1:8080",
  headers: token ? { Authorization: `Bearer ${token}` } : {},
  fetch: (request) => fetch(request, { signal: AbortSignal.timeout(30_000) }),
});

function must<Reply>({ data, error }: { data?: Reply; error?: Refusal }): Reply {
  if (data === undefined) throw new Error(error?.error.message);
  return data;
}

// Bytes travel as base64.
const size = (bytes: string) => Buffer.from(bytes, "base64").length;

function compare(what: string, sent: string, received: string) {
  if (sent !== received) throw new Error(`${what}: the secrets differ`);
  console.log(`${what}: the secrets match, and have ${size(sent)} bytes.`);
}

async function useOwnKey() {
  const { public_key, private_key } = must(
    await api.POST("/v1/kem/keygen", { body: { algorithm } }),
  );
  const sent = must(await api.POST("/v1/kem/encaps", { body: { algorithm, public_key } }));
  const body = { algorithm, private_key, ciphertext: sent.ciphertext };
  const received = must(await api.POST("/v1/kem/decaps", { body }));
  compare("Own key", sent.shared_secret, received.shared_secret);
}

async function useStoredKey(key: string) {
  const sent = must(await api.POST("/v1/kem/encaps", { body: { key } }));
  const body = { key, key_version: sent.key_version, ciphertext: sent.ciphertext };
  const received = must(await api.POST("/v1/kem/decaps", { body }));
  compare("Stored key", sent.shared_secret, received.shared_secret);
}

// A batch succeeds as a whole, and each item has its own result or error.
async function sendBatch(disabledKey: string) {
  const { public_key } = must(await api.POST("/v1/kem/keygen", { body: { algorithm } }));
  const body = { algorithm, items: [{ public_key }, { key: disabledKey }] };
  const { results } = must(await api.POST("/v1/kem/encaps/batch", { body }));
  for (const [index, result] of results.entries()) {
    if ("error" in result) {
      console.log(`Item ${index}: ${result.error.code}, ${result.error.reason}.`);
    } else {
      console.log(`Item ${index}: a ciphertext of ${size(result.ciphertext)} bytes.`);
    }
  }
}

await useOwnKey();

const name = `example-${randomUUID()}`;
const params = { path: { name } };
must(await api.POST("/v1/keys", { body: { name, algorithm } }));
await useStoredKey(name);
must(await api.DELETE("/v1/keys/{name}", { params })); // This only disables it.
await sendBatch(name);
must(await api.POST("/v1/keys/{name}/purge", { params }));
