// Elements are built from nodes and strings, never from markup, so the server's text stays text.

export const byId = (id) => document.getElementById(id);

/** `kind` is a tag with any classes, as in "p.aside". Empty children are left out. */
export function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.filter(Boolean));
  return made;
}

export function figure(name, value, note = "") {
  const remark = note && element("small", ` ${note}`);
  return element("div", element("dt", name), element("dd", value, remark));
}

/** A live region is read aloud at each change, so the same words are not set twice. */
export function setState(target, text, tone = "") {
  if (target.textContent !== text) target.textContent = text;
  target.dataset.tone = tone;
}

const twoDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const count = (value) => value.toLocaleString("en");
const rounded = (value) => threeDigits.format(value);

export function duration(seconds) {
  if (seconds >= 0.9995) return `${rounded(seconds)} s`;
  if (seconds >= 0.9995e-3) return `${rounded(seconds * 1e3)} ms`;
  return `${rounded(seconds * 1e6)} µs`;
}

export const roughly = (value) => (value < 100 ? twoDigits.format(value) : count(Math.round(value)));
export const percent = (share) => `${roughly(100 * share)}%`;

export function describeClock(engine) {
  return `${engine.clock_mhz} MHz, ${engine.clock_timed ? "timed" : "assumed"}`;
}
