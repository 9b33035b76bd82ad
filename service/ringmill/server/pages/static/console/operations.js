// The operations that can be tried, and their throwaway inputs.
//
// `prepare` gives a request's body and, where engines draw their own randomness, a `verify` that
// tests a reply. Otherwise engines agree if their replies are equal. `ask` calls the server.

const randomBytes = (size) => crypto.getRandomValues(new Uint8Array(size));

/** With its top and its lowest bit set. */
function randomInteger(bits) {
  const bytes = randomBytes(bits / 8);
  bytes[0] |= 0x80;
  bytes[bytes.length - 1] |= 1;
  return `0x${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

function randomCoefficients(length, bound, offset = 0) {
  return Array.from(crypto.getRandomValues(new Uint32Array(length)), (n) => (n % bound) + offset);
}

const RINGS = {
  "Negacyclic, n = 256, q = 3329": ["negacyclic", 256, 3329],
  "Negacyclic, n = 512, q = 12289": ["negacyclic", 512, 12289],
  "Cyclic, n = 503, q = 256": ["cyclic", 503, 256],
  "NTRU Prime, n = 761, q = 4591": ["ntru-prime", 761, 4591],
};
const POWERS = {
  "256 bits, secret exponent": [256, true],
  "512 bits, secret exponent": [512, true],
  "1024 bits, secret exponent": [1024, true],
  "1024 bits, exponent 65537": [1024, false],
  "2048 bits, exponent 65537": [2048, false],
  "4096 bits, exponent 65537": [4096, false],
};

const kem = (title, name, prepare) => ({
  title,
  path: `v1/kem/${name}`,
  sizeLabel: "Algorithm",
  usual: "ML-KEM-768",
  prepare,
});

async function opens(ask, algorithm, { private_key }, { ciphertext, shared_secret }) {
  const received = await ask("v1/kem/decaps", { algorithm, private_key, ciphertext });
  return received.shared_secret === shared_secret;
}

export const OPERATIONS = {
  decaps: kem("KEM decapsulation", "decaps", async (algorithm, ask) => {
    const { public_key, private_key, seed } = await ask("v1/kem/keygen", { algorithm });
    const { ciphertext } = await ask("v1/kem/encaps", { algorithm, public_key });
    const body = { algorithm, private_key, ciphertext };
    return { body, fromSeed: seed && { ...body, private_key: seed } };
  }),
  encaps: kem("KEM encapsulation", "encaps", async (algorithm, ask) => {
    const keys = await ask("v1/kem/keygen", { algorithm });
    const verify = (sent) => opens(ask, algorithm, keys, sent);
    return { body: { algorithm, public_key: keys.public_key }, verify };
  }),
  keygen: kem("KEM key generation", "keygen", (algorithm, ask) => ({
    body: { algorithm },
    async verify(keys) {
      const sent = await ask("v1/kem/encaps", { algorithm, public_key: keys.public_key });
      return opens(ask, algorithm, keys, sent);
    },
  })),
  modexp: {
    title: "Modular exponentiation",
    path: "v1/modexp",
    sizeLabel: "Modulus",
    sizes: Object.keys(POWERS),
    prepare(size) {
      const [bits, isSecret] = POWERS[size];
      const exponent = isSecret ? randomInteger(bits) : 65537;
      return { body: { base: randomInteger(bits - 8), exponent, modulus: randomInteger(bits) } };
    },
  },
  point_multiply: {
    title: "Point multiplication",
    path: "v1/ecc/multiply",
    sizeLabel: "Curve",
    sizes: ["P-256", "P-384", "secp256k1", "K-163", "B-233"],
    prepare: (curve) => ({ body: { curve, scalar: randomInteger(160), generator: true } }),
  },
  field_multiply: {
    title: "Field multiplication",
    path: "v1/field/multiply",
    sizeLabel: "Field",
    sizes: ["P-256", "P-384", "P-521", "BLS12-381", "GF(2^163)", "GF(2^571)"],
    prepare: (field) => ({ body: { field, a: randomInteger(160), b: randomInteger(160) } }),
  },
  poly_multiply: {
    title: "Polynomial multiplication",
    path: "v1/poly/multiply",
    sizeLabel: "Ring",
    sizes: Object.keys(RINGS),
    prepare(size) {
      const [ring, n, q] = RINGS[size];
      const [a, b] = [randomCoefficients(n, q), randomCoefficients(n, 3, -1)];
      return { body: { ring, q, a, b, b_bound: 1 } };
    },
  },
};
