// A card for each engine.

import { byId, count, describeClock, duration, element, figure, percent, roughly } from "./dom.js";
import { HISTORY_SECONDS, RATE_SECONDS } from "./metrics.js";

const SVG = "http://www.w3.org/2000/svg";
const LEAST_SPAN_SECONDS = 60;

/** Its highest point is the top. `read` takes an interval, and gives a value or null. */
function sparkline(series, read) {
  const span = Math.max(LEAST_SPAN_SECONDS, series[0]?.age ?? 0);
  const points = series.map(({ age, interval }) => [100 - (100 * age) / span, read(interval) ?? 0]);
  const top = Math.max(...points.map(([, value]) => value), 0) || 1;
  const line = points.map(([x, value]) => `${x.toFixed(1)},${(19 - (18 * value) / top).toFixed(1)}`);

  const chart = document.createElementNS(SVG, "svg");
  chart.setAttribute("viewBox", "0 0 100 20");
  chart.setAttribute("preserveAspectRatio", "none");
  chart.setAttribute("aria-hidden", "true");
  const area = points.length ? [`${points[0][0]},20`, ...line, "100,20"] : [];
  for (const [tag, corners] of Object.entries({ polygon: area, polyline: line })) {
    chart.appendChild(document.createElementNS(SVG, tag)).setAttribute("points", corners.join(" "));
  }
  return chart;
}

function unitBar(name, share) {
  const fill = element("i");
  fill.style.width = `${100 * (share ?? 0)}%`;
  const value = share === null ? "–" : percent(share);
  return element("div", element("dt", name), element("dd", element("span.bar", fill), value));
}

function figures(engine, history) {
  const now = history.over(engine.name, RATE_SECONDS);
  const series = history.series(engine.name);
  const charted = (name, read, format, note) => {
    const made = figure(name, read(now) === null ? "–" : format(read(now)), note);
    made.lastChild.append(sparkline(series, read));
    return made;
  };
  const isCore = engine.kind === "rtl";
  return element(
    "dl.figures",
    charted("Requests", (each) => each.requestRate, roughly, "/s"),
    charted("Median", (each) => each.latency(0.5), duration),
    charted("p99", (each) => each.latency(0.99), duration),
    charted("Queue", (each) => each.now("engine_queue_depth"), count),
    charted("Busy", (each) => each.busy, percent),
    isCore && charted("As silicon", (each) => each.asSilicon, percent),
  );
}

/** From the cycles of the last minutes or, if there were none, of the server's whole life. */
function datapath(engine, history) {
  const recent = history.over(engine.name, HISTORY_SECONDS);
  const cycles = recent.increase("engine_cycles_total") ? recent : history.sinceStart(engine.name);
  const bars = engine.units.map((unit) => unitBar(unit, cycles.unitShare(unit)));
  return element("div.datapath", element("h4", "Datapath"), element("dl.units", ...bars));
}

function card(engine, history) {
  const health = element("span.state", engine.healthy ? "In service" : "Out of service");
  health.dataset.tone = engine.healthy ? "good" : "bad";
  const kind = engine.kind === "rtl" ? `Simulated core · ${describeClock(engine)}` : "Software";
  const made = element(
    "article.panel.card",
    element("header", element("h3", engine.name), health),
    element("p.kind", kind),
    element("p.aside.description", engine.description),
    engine.reason && element("p.problem", engine.reason),
    history && figures(engine, history),
    history && engine.units.length > 0 && datapath(engine, history),
  );
  made.dataset.engine = engine.name;
  return made;
}

function idleNotice(engines, history) {
  if (!history) return "This server keeps its metrics on the admin port, so only health is shown.";
  const hasServed = (engine) => history.sinceStart(engine.name).now("requests_total") > 0;
  if (engines.some(hasServed)) return "";
  return "No traffic yet. Run an operation above, or start some with: ringmill load --scenario mixed";
}

/** `history` is null if the metrics cannot be read. */
export function showEngines(engines, history) {
  byId("engines").replaceChildren(...engines.map((engine) => card(engine, history)));
  const notice = idleNotice(engines, history);
  byId("idle").textContent = notice;
  byId("idle").hidden = !notice;
  const workers = history?.workers > 1 ? `, for all ${history.workers} workers together` : "";
  byId("scope").textContent = history
    ? `The last ${RATE_SECONDS} seconds${workers}, with up to five minutes of history.`
    : "";
}
