// A few minutes of the server's metrics, and the rates that follow from them.

export const HISTORY_SECONDS = 300;
export const RATE_SECONDS = 10;

const SAMPLE = /^ringmill_(\w+?)(?:\{(.*)\})? (\S+)$/gm;
const LABEL = /(\w+)="((?:[^"\\]|\\.)*)"/g;

/** Each engine's totals, by a metric's name with any bucket or unit after a space. */
function parse(text) {
  const engines = new Map();
  for (const [, name, labelText = "", value] of text.matchAll(SAMPLE)) {
    const labels = {};
    for (const [, label, text] of labelText.matchAll(LABEL)) {
      labels[label] = text.replace(/\\(.)/g, "$1");
    }
    const owner = labels.engine ?? "";
    const key = [name, labels.le ?? labels.unit].join(" ").trim();
    const totals = engines.get(owner) ?? engines.set(owner, new Map()).get(owner);
    totals.set(key, (totals.get(key) ?? 0) + Number(value));
  }
  return engines;
}

/** What one engine did between two scrapes. */
class Interval {
  constructor(engine, earlier, later) {
    this.seconds = later.time - earlier.time;
    this.earlier = earlier.engines.get(engine) ?? new Map();
    this.later = later.engines.get(engine) ?? new Map();
  }

  now(key) {
    return this.later.get(key) ?? 0;
  }

  increase(key) {
    return this.now(key) - (this.earlier.get(key) ?? 0);
  }

  rate(key) {
    return this.seconds ? this.increase(key) / this.seconds : 0;
  }

  get requestRate() {
    return this.rate("requests_total");
  }

  get busy() {
    return this.rate("engine_busy_seconds_total") / (this.now("engine_instances") || 1);
  }

  get asSilicon() {
    return this.rate("engine_cycles_total") / (this.now("engine_clock_hertz") || Infinity);
  }

  unitShare(unit) {
    const cycles = this.increase("engine_cycles_total");
    return cycles ? this.increase(`engine_unit_cycles_total ${unit}`) / cycles : null;
  }

  /** Interpolated within a bucket, as Prometheus does it. Null if there was no request. */
  latency(quantile) {
    const prefix = "request_duration_seconds_bucket ";
    const rank = quantile * this.increase(`${prefix}+Inf`);
    const buckets = [...this.later.keys()]
      .filter((key) => key.startsWith(prefix) && !key.endsWith("Inf"))
      .map((key) => ({ edge: Number(key.slice(prefix.length)), count: this.increase(key) }))
      .sort((a, b) => a.edge - b.edge);
    let below = { edge: 0, count: 0 };
    for (const bucket of rank ? buckets : []) {
      if (bucket.count >= rank) {
        const share = (rank - below.count) / (bucket.count - below.count);
        return below.edge + share * (bucket.edge - below.edge);
      }
      below = bucket;
    }
    return rank ? below.edge : null;
  }
}

export class History {
  #scrapes = [];

  add(text, time) {
    const scrape = { time, engines: parse(text) };
    const last = this.#scrapes.at(-1);
    // A count that falls is a new server's, whose past is not that of the old one.
    const hasFallen = (engine) => new Interval(engine, last, scrape).increase("requests_total") < 0;
    if (last && [...last.engines.keys()].some(hasFallen)) this.#scrapes = [];
    this.#scrapes = [...this.#scrapes.filter((each) => time - each.time <= HISTORY_SECONDS), scrape];
  }

  get workers() {
    return this.#scrapes.at(-1).engines.get("")?.get("workers") ?? 1;
  }

  /** The interval of about so many seconds that ends at one of the scrapes. */
  over(engine, seconds, end = this.#scrapes.length - 1) {
    const later = this.#scrapes[end];
    const first = this.#scrapes.findIndex((each) => later.time - each.time <= seconds);
    const earlier = this.#scrapes[Math.max(0, Math.min(first, end - 1))];
    return new Interval(engine, earlier, later);
  }

  sinceStart(engine) {
    return new Interval(engine, { time: -Infinity, engines: new Map() }, this.#scrapes.at(-1));
  }

  /** Each scrape's age in seconds, with the interval that ends there. */
  series(engine) {
    const now = this.#scrapes.at(-1).time;
    return this.#scrapes
      .map((each, end) => ({ age: now - each.time, interval: this.over(engine, RATE_SECONDS, end) }))
      .slice(1);
  }
}
