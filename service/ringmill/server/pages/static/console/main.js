// Polls the server, and chooses among the page's states: live, asking for a token, or gone.

import { Refusal, call, scrape, token } from "./api.js";
import { byId, setState } from "./dom.js";
import { History } from "./metrics.js";
import { offerTrials } from "./trial.js";
import { showEngines } from "./watch.js";

const POLL_MS = 2000;

const history = new History();
let timer;

function askForToken(problem) {
  token.forget();
  setState(byId("connection"), "Needs a token", "warn");
  byId("sign-in-error").textContent = problem;
  byId("console").hidden = byId("forget").hidden = byId("gone").hidden = true;
  byId("sign-in").hidden = false;
  byId("token").focus();
}

function showGone(error) {
  const isRefusal = error instanceof Refusal;
  const cause = isRefusal ? `The server refuses: ${error.message}.` : "The server does not answer.";
  setState(byId("connection"), isRefusal ? "Refused" : "Offline", "bad");
  setState(byId("gone"), `${cause} The console keeps trying, and shows what it last knew.`);
  byId("gone").hidden = false;
  byId("console").classList.add("stale");
}

function showLive(engines, metrics) {
  if (metrics !== null) history.add(metrics, performance.now() / 1000);
  setState(byId("connection"), "Live", "good");
  byId("gone").hidden = byId("sign-in").hidden = true;
  byId("forget").hidden = !token.get();
  byId("console").hidden = false;
  byId("console").classList.remove("stale");
  offerTrials(engines);
  showEngines(engines, metrics === null ? null : history);
}

async function poll() {
  try {
    const { engines } = await call("v1/engines");
    showLive(engines, await scrape());
  } catch (error) {
    if (error.code === "UNAUTHENTICATED") {
      return askForToken(token.get() ? "The server does not take that token." : "");
    }
    showGone(error);
  }
  clearTimeout(timer);
  timer = setTimeout(poll, POLL_MS);
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = byId("token").value.trim().replace(/^bearer\s+/i, "");
  byId("token").value = "";
  if (!/^[!-~]+$/.test(typed)) return askForToken("A token is one word of ASCII characters.");
  token.set(typed);
  poll();
});

byId("forget").addEventListener("click", () => {
  token.forget();
  location.reload();
});

poll();
