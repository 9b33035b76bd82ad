// Key agreements at a fixed rate, over REST and over gRPC. Each one's secrets must match.
//
//   k6 run -e ENGINE=xnet -e RATE=5 -e DURATION=1m deploy/k6/handshake.js
import { check } from "k6";
import http from "k6/http";
import { Trend } from "k6/metrics";
import grpc from "k6/net/grpc";

const url = __ENV.RINGMILL_URL || "http://127.0.0.1:8080";
const target = __ENV.RINGMILL_TARGET || "127.0.0.1:50051";
const headers = { authorization: `Bearer ${__ENV.RINGMILL_TOKEN || ""}` };
const kem = { algorithm: __ENV.ALGORITHM || "ML-KEM-768", engine: __ENV.ENGINE || "" };

// k6 cuts an iteration off 30 s after the end, and does not count that as a failure.
const params = { timeout: "10s" };

const arrivals = {
  executor: "constant-arrival-rate",
  rate: Number(__ENV.RATE || 50),
  duration: __ENV.DURATION || "30s",
  preAllocatedVUs: 20,
};

export const options = {
  scenarios: {
    rest: { ...arrivals, exec: "overRest" },
    grpc: { ...arrivals, exec: "overGrpc" },
  },
  thresholds: { checks: ["rate==1"], dropped_iterations: ["count==0"] },
};

const cycles = new Trend("cycles");
const channel = new grpc.Client();
let connected = false;

function post(operation, fields) {
  const body = JSON.stringify({ ...kem, ...fields });
  const response = http.post(`${url}/v1/kem/${operation}`, body, { ...params, headers });
  return response.status === 200 ? response.json() : null;
}

function invoke(method, fields) {
  if (!connected) {
    channel.connect(target, { plaintext: !url.startsWith("https:"), reflect: true, timeout: "5s" });
    connected = true;
  }
  const request = { ...kem, ...fields };
  const name = `ringmill.v1.KemService/${method}`;
  const response = channel.invoke(name, request, { ...params, metadata: headers });
  return response.status === grpc.StatusOK ? response.message : null;
}

// An exception only ends its iteration, so a lost connection must fail a check too.
function verify(agree, secretField) {
  let replies = [];
  try {
    replies = agree();
  } finally {
    const [sent, received] = replies;
    if (check(received, { answered: Boolean })) {
      const secret = sent[secretField];
      check(received, { "secrets match": (reply) => secret && reply[secretField] === secret });
      cycles.add(Number(sent.report.cycles || 0) + Number(received.report.cycles || 0));
    }
  }
}

export function setup() {
  const keys = post("keygen", {});
  if (!keys) {
    throw new Error(`${url} made no key: check the address, RINGMILL_TOKEN, ENGINE and ALGORITHM`);
  }
  return keys;
}

function agreeBy(encaps, decaps, { public_key, private_key }) {
  const sent = encaps({ public_key });
  return [sent, sent && decaps({ private_key, ciphertext: sent.ciphertext })];
}

export function overRest(keys) {
  const call = (operation) => (fields) => post(operation, fields);
  verify(() => agreeBy(call("encaps"), call("decaps"), keys), "shared_secret");
}

export function overGrpc(keys) {
  const call = (method) => (fields) => invoke(method, fields);
  verify(() => agreeBy(call("Encaps"), call("Decaps"), keys), "sharedSecret");
}
