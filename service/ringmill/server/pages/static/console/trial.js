// Runs one request on each engine in turn, and sets the results side by side.

import { Refusal, call, curlCommand } from "./api.js";
import { byId, count, describeClock, duration, element, figure, setState } from "./dom.js";
import { OPERATIONS } from "./operations.js";

const DEADLINE_MS = 300_000;
const COLOURS = 8;
const FIXED_COLOURS = { load: "load", store: "store", wipe: "wipe" };

let engines = [];
let running = null;

const chosen = () => ({ name: byId("operation").value, size: byId("size").value });

function ableEngines(name, size) {
  const takes = (engine) => OPERATIONS[name].sizes || engine.algorithms.includes(size);
  return engines.filter((engine) => engine.operations.includes(name) && takes(engine));
}

function offerSizes() {
  const operation = OPERATIONS[chosen().name];
  const sizes = operation.sizes ?? [...new Set(engines.flatMap((engine) => engine.algorithms))];
  const kept = sizes.includes(chosen().size) ? chosen().size : operation.usual;
  const options = sizes.map((size) => new Option(size, size, false, size === kept));
  byId("size").replaceChildren(...options);
  byId("size-label").textContent = operation.sizeLabel;
}

function stepChart(report, mostCycles) {
  const bar = element("div.steps");
  bar.style.width = `${(100 * report.cycles) / mostCycles}%`;
  const legend = element("ul.legend");
  let others = 0;
  for (const step of report.steps) {
    const [part, key] = [element("i"), element("li", `${step.name} `, element("b", count(step.cycles)))];
    part.style.flexGrow = step.cycles;
    part.dataset.step = key.dataset.step = FIXED_COLOURS[step.name] ?? (others++ % COLOURS);
    bar.append(part);
    legend.append(key);
  }
  return element("div.chart", bar, legend);
}

function showRow({ engine, state, tone, report, note }, mostCycles) {
  const verdict = element("span.state");
  setState(verdict, state, tone);
  const isCore = report?.cycles > 0;
  const made = element(
    "li",
    element("div.who", element("h3", engine.name), verdict),
    report &&
      element(
        "dl.figures",
        isCore && figure("Cycles", count(report.cycles)),
        isCore && figure("Clock", describeClock(engine)),
        isCore && figure("Core's own time", duration(report.device_us / 1e6)),
        figure(isCore ? "Simulated in" : "Computed in", duration(report.wall_us / 1e6)),
      ),
    isCore && stepChart(report, mostCycles),
    note && element(tone === "bad" ? "p.problem" : "p.aside", note),
  );
  made.dataset.engine = engine.name;
  return made;
}

function showRows(rows) {
  const mostCycles = Math.max(...rows.map((row) => row.report?.cycles ?? 0));
  byId("results").replaceChildren(...rows.map((row) => showRow(row, mostCycles)));
}

/** An engine may take a private key only as its seed. */
async function send(row, path, request, ask) {
  const engine = row.engine.name;
  try {
    return await ask(path, { engine, ...request.body });
  } catch (error) {
    if (!request.fromSeed || error.field !== "private_key") throw error;
    row.note = "It was given the private key as its seed, and so made the key pair first.";
    return ask(path, { engine, ...request.fromSeed });
  }
}

function summarise(rows, isVerified) {
  const [right, wrong] = ["good", "wrong"].map((kind) => rows.filter((row) => row.kind === kind));
  const refused = rows.length - right.length - wrong.length;
  const rest = refused ? ` ${refused} gave no answer.` : "";
  if (wrong.length) return [`The engines disagree.${rest}`, "bad"];
  if (!right.length) return ["No engine gave an answer.", "bad"];
  if (right.length === 1) return [`One engine answered.${rest}`, "good"];
  const how = isVerified ? "pass a round trip through the default engine" : "are the same";
  return [`${refused ? "" : "All "}${right.length} answers ${how}.${rest}`, "good"];
}

async function runOnAll(rows, ask) {
  const { name, size } = chosen();
  const { path, prepare } = OPERATIONS[name];
  const request = await prepare(size, ask);
  const showCommand = ({ engine }) => {
    byId("curl").textContent = curlCommand(path, { engine: engine.name, ...request.body });
  };
  showCommand(rows[0]);
  byId("outcome").hidden = false;

  let first;
  for (const row of rows) {
    row.state = "Running";
    showRows(rows);
    try {
      const { report, ...answer } = await send(row, path, request, ask);
      first ??= JSON.stringify(answer);
      const agrees = request.verify ? await request.verify(answer) : JSON.stringify(answer) === first;
      const outcome = agrees
        ? { kind: "good", state: "Agrees", tone: "good" }
        : { kind: "wrong", state: "Differs", tone: "bad" };
      Object.assign(row, outcome, { report });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const failed = ["INTERNAL", "UNAVAILABLE"].includes(error.code);
      Object.assign(row, { state: failed ? "Failed" : "Refused", note: error.message });
      row.tone = failed ? "bad" : "warn";
    }
  }
  showCommand(rows.find((row) => row.report?.cycles) ?? rows[0]);
  return summarise(rows, request.verify);
}

async function run() {
  const { name, size } = chosen();
  const rows = ableEngines(name, size).map((engine) => ({ engine, state: "Waiting" }));
  running = new AbortController();
  const signal = AbortSignal.any([running.signal, AbortSignal.timeout(DEADLINE_MS)]);
  byId("run").textContent = "Stop";
  byId("outcome").hidden = true;
  setState(byId("verdict"), "Running");
  try {
    setState(byId("verdict"), ...(await runOnAll(rows, (path, body) => call(path, body, signal))));
  } catch (error) {
    const reason = running.signal.aborted ? "Stopped." : "The server did not answer.";
    setState(byId("verdict"), error instanceof Refusal ? `Refused: ${error.message}` : reason, "warn");
    for (const row of rows.filter((each) => !each.tone)) row.state = "Not run";
  }
  showRows(rows);
  byId("run").textContent = "Run";
  running = null;
}

/** The clipboard is closed to a page that came over plain HTTP from another machine. */
async function copyCommand() {
  getSelection().selectAllChildren(byId("curl"));
  await navigator.clipboard?.writeText(byId("curl").textContent);
}

export function offerTrials(listed) {
  const isFirst = engines.length === 0;
  engines = listed;
  if (!isFirst) return;
  const options = Object.entries(OPERATIONS).map(([name, { title }]) => new Option(title, name));
  byId("operation").replaceChildren(...options);
  offerSizes();
}

byId("operation").addEventListener("change", offerSizes);
byId("copy").addEventListener("click", copyCommand);
byId("trial").addEventListener("submit", (event) => {
  event.preventDefault();
  if (running) running.abort();
  else run();
});
