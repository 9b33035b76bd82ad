// Encrypts a record with the package `hpke` alone, and has Ringmill decrypt it.

import { createHash } from "node:crypto";
import { KEM_ML_KEM_768 } from "@panva/hpke-noble";
import { AEAD_AES_256_GCM, CipherSuite, KDF_HKDF_SHA256 } from "hpke";

const suite = new CipherSuite(KEM_ML_KEM_768, KDF_HKDF_SHA256, AEAD_AES_256_GCM);

// It needs no server.
async function encrypt(publicKey: Uint8Array, plaintext: Uint8Array, context: Uint8Array) {
  const recipient = await suite.DeserializePublicKey(publicKey);
  const sealed = await suite.Seal(recipient, plaintext, { info: context });
  const fingerprint = createHash("sha256").update(publicKey).digest().subarray(0, 8);
  return Buffer.concat([Buffer.of(1), fingerprint, sealed.encapsulatedSecret, sealed.ciphertext]);
}

async function call(path: string, body?: object) {
  const response = await fetch((process.env.RINGMILL_URL ?? "http://127.0.0.1:8080") + path, {
    method: body ? "POST" : "GET",
    body: JSON.stringify(body),
    headers: { Authorization: `Bearer ${process.env.RINGMILL_TOKEN ?? ""}` },
    signal: AbortSignal.timeout(30_000),
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message);
  return reply;
}

const name = process.argv[2];
const context = Buffer.from("order-17");
const publicKey = new Uint8Array(Buffer.from((await call(`/v1/keys/${name}`)).public_key, "base64"));
const ciphertext = await encrypt(publicKey, Buffer.from("Two tickets, row F"), context);

const { plaintext } = await call("/v1/decrypt", {
  key: name,
  ciphertext: ciphertext.toString("base64"),
  context: context.toString("base64"),
});
console.log(Buffer.from(plaintext, "base64").toString());
