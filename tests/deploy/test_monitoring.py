"""Every query of the dashboards and the alerts, on a real Prometheus that scraped real servers."""

import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import cycle
from pathlib import Path

import pytest

from tests.deploy import homemade
from tests.deploy.dashboards import (
    BOARDS,
    PANELS,
    ever_above,
    expand,
    faults,
    percentile_pairs,
    selectors,
)
from tests.deploy.prometheus import running_prometheus
from tests.support.builds import needs_rtl
from tests.support.certificates import Authority
from tests.support.offers import ENGINES, KEYLESS, SIMULATED, small_request
from tests.support.servers import running_server, software_server
from tests.support.wire import TRANSPORTS, RefusedError

pytestmark = [pytest.mark.deploy, needs_rtl, pytest.mark.xdist_group("monitoring")]

CONFIG = """
queue_size = 2

[[routes]]
operations = "modexp"
engines = ["homemade", "software"]

[[shadows]]
engine = "homemade"
share = 1
operations = "modexp"
"""
LOAD_SECONDS = 5
UNITS = {engine.name: set(engine.units) for engine in [*SIMULATED, homemade.Homemade.info]}
ALL_ENGINES = {engine.name for engine in ENGINES} | {"homemade"}
TROUBLE = {"ServerErrors", "Overloaded", "EngineFaulting", "ShadowMismatch"}
TROUBLE |= {"ReloadFailing", "LogStalled", "LogLinesLost", "KeyStoreDown", "CertificateExpiring"}
MODEXP = {"base": 5, "exponent": 65537, "modulus": 2**127 - 1}


def use_every_engine(api):
    for engine in ENGINES:
        slow = {"point_multiply"} if engine in SIMULATED else set()
        for operation in sorted(set(KEYLESS).intersection(engine.operations) - slow):
            envelope, item = small_request(engine, operation)
            api.call(operation, **envelope, **item)


def make_trouble(api):
    """A shadow that disagrees, refusals, full queues, spills, and an engine's fault."""
    api.call("modexp", engine="software", **MODEXP | {"base": homemade.WRONG_ON})
    api.refusal("keygen", algorithm="made-up")
    api.refusal("encaps", key="no-such-key")
    crowd = [api.start("modexp", engine=engine, **MODEXP) for engine in ["homemade", ""] * 6]
    for pending in crowd:
        with suppress(RefusedError):
            pending.result()
    for engine in ("", "homemade"):
        with suppress(RefusedError):
            api.call("modexp", engine=engine, **MODEXP | {"base": homemade.FAULTS_ON})


def overflow_the_log(server):
    """Each of these keys is refused before it is looked for, in a line of its own."""
    items = [{"key": f"{number:0128}", "ciphertext": b""} for number in range(1024)]
    for _ in range(12):
        TRANSPORTS["grpc"](server).call("decaps", algorithm="ML-KEM-512", items=items)


def load(prometheus, servers):
    """Goes on until the scrapes have caught a queue, and each rare event more than once."""
    apis = [transport(server) for server in servers for transport in TRANSPORTS.values()]
    stop = False

    def repeat(send):
        for done, api in enumerate(cycle(apis)):
            if stop and done >= len(apis):
                return
            send(api)

    with ThreadPoolExecutor() as threads:
        clients = [threads.submit(repeat, send) for send in (use_every_engine, make_trouble)]
        try:
            time.sleep(LOAD_SECONDS)
            prometheus.wait_for("max_over_time(ringmill_engine_queue_depth[5m]) > 0")
            prometheus.wait_for("rate(ringmill_shadow_cycles_total[20s]) > 0")
            prometheus.wait_for('rate(ringmill_requests_total{status="INTERNAL"}[20s]) > 0')
            for alert in TROUBLE:
                prometheus.wait_for(f'last_over_time(ALERTS{{alertname="Ringmill{alert}"}}[5m])')
        finally:
            stop = True
        for client in clients:
            client.result()


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory):
    """It has watched two replicas idle, then under load, and then the second one go.

    The first has two workers. The second assumes another clock for `ntt`, and its log's disk is
    full. Once they have started, their config file is spoiled. A third replica only idles, with a
    certificate that is good for a day, and loses its key store.
    """
    site = tmp_path_factory.mktemp("monitoring")
    homemade.install(site)
    (site / "config.toml").write_text(CONFIG)
    with ExitStack() as stack:

        def start(flags, stderr):
            config = ("--config", site / "config.toml")
            options = {"env": {"PYTHONPATH": site}, "stderr": stderr}
            return stack.enter_context(running_server(*config, *flags, **options))

        flags = [("--workers", 2), ("--clock-mhz", "ntt=1")]
        logs = [None, stack.enter_context(Path("/dev/full").open("w"))]
        with ThreadPoolExecutor() as threads:
            servers = list(threads.map(start, flags, logs))
        targets = [server.url.removeprefix("http://") for server in servers]
        certificate, key = Authority(site, "authority").issue("server")
        tls = ("--tls-cert", certificate, "--tls-key", key, "--admin-port", 0)
        third = stack.enter_context(software_server(*tls, "--data-dir", site / "keys"))
        targets.append(re.search(r"Admin http://(\S+)", third.banner)[1])
        prometheus = stack.enter_context(running_prometheus(site, targets))
        prometheus.wait_for("count(count_over_time(ringmill_workers[1m]) > 1) == 3")
        (site / "keys" / "keys.db").write_text("lost")
        (site / "config.toml").write_text("[spoiled")
        overflow_the_log(servers[1])
        load(prometheus, servers)
        prometheus.wait_for(f"count(timestamp(ringmill_workers) > {time.time()}) == 3")
        servers[1].process.kill()
        prometheus.wait_for("up == 0")
        prometheus.freeze()
        yield prometheus


def shown(prometheus, title, label, column=0, **chosen):
    """A panel's median values, by one of their labels."""
    answer = prometheus.history(expand(PANELS[title]["targets"][column]["expr"], **chosen))
    return {series.labels[label]: series.typical for series in answer}


@pytest.mark.parametrize("title", PANELS)
def test_a_panel_shows_something_possible(prometheus, title):
    assert not faults(prometheus, PANELS[title])


def test_percentiles_are_in_order(prometheus):
    pairs = percentile_pairs(PANELS.values())
    assert len(pairs) == 6
    for lower, higher in pairs:
        assert not ever_above(prometheus, lower, higher)
        assert ever_above(prometheus, higher, lower)


@pytest.mark.parametrize(
    ("title", "right", "wrong", "fault"),
    [
        ("Requests", "requests_total", "request_total", "empty"),
        ("Server errors by status", "requests_total", "request_total", "selects nothing"),
        ("Server errors", "status=~", "code=~", "always zero"),
        ("p99 by operation", " > 0", "", "not finite"),
        ("Items", "sum(", "-sum(", "negative"),
        ("Units of $engine", "engine_cycles_total", "operations_total", "over its bound"),
        ("Requests by engine", "by (engine)", "by (status)", "legend does not fit"),
    ],
)
def test_a_broken_panel_is_caught(prometheus, title, right, wrong, fault):
    (target,) = PANELS[title]["targets"]
    broken = target | {"expr": target["expr"].replace(right, wrong)}
    assert fault in faults(prometheus, PANELS[title] | {"targets": [broken]})


@pytest.mark.parametrize(("name", "engines"), [("service", ALL_ENGINES), ("accelerators", UNITS)])
def test_the_variables_offer_what_the_servers_have(prometheus, name, engines):
    offered = {}
    for variable in BOARDS[name]["templating"]["list"]:
        if variable["type"] == "query":
            metric, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
            offered[variable["name"]] = prometheus.get(
                f"label/{label}/values", **{"match[]": metric}
            )
    assert set(offered["engine"]) == set(engines)
    assert set(offered["operation"]) == set(ENGINES[0].operations)
    assert len(offered["instance"]) == 3


def test_every_engine_and_transport_shows(prometheus):
    assert shown(prometheus, "p99 by engine", "engine").keys() >= ALL_ENGINES
    assert shown(prometheus, "p99 by transport", "transport").keys() == TRANSPORTS.keys()
    assert shown(prometheus, "p99 by engine", "engine", engine="ntt").keys() == {"ntt"}
    for title in PANELS:
        if title.startswith(("Simulator:", "Device:", "Datapath:", "Simulation speed")):
            assert shown(prometheus, title, "engine").keys() == UNITS.keys()


@pytest.mark.parametrize("engine", UNITS)
def test_a_core_has_its_own_units_and_steps(prometheus, engine):
    assert shown(prometheus, "Units of $engine", "unit", engine=engine).keys() == UNITS[engine]
    (steps,) = PANELS["Steps of $engine"]["targets"]
    (stack,) = prometheus.history(expand(f"sum({steps['expr']})", engine=engine))
    assert stack.typical == pytest.approx(1)


def test_a_known_cost_is_shown_as_it_is(prometheus):
    def near(expected):
        return pytest.approx(expected, rel=0.05)

    def of_homemade(title, label="engine", column=0):
        return shown(prometheus, title, label, column, engine="homemade")

    assert of_homemade("Mean cost of an item") == near({"homemade": 1000})
    assert of_homemade("Mean cost of an item", column=1) == near({"homemade": 1000 / 50e6})
    assert of_homemade("Units of $engine", "unit") == near({"abacus": 0.75, "slide_rule": 0.5})
    assert of_homemade("Cycles that only move data") == near({"homemade": 0.1})
    assert of_homemade("Simulation speed") == near({"homemade": 1000 / 0.04})
    assert of_homemade("Slower than silicon") == near({"homemade": 0.04 / 20e-6})


def test_each_replica_has_its_own_clock_and_workers(prometheus):
    workers = shown(prometheus, "Workers", "instance")
    assert Counter(workers.values()) == {1: 2, 2: 1}
    (third,) = shown(prometheus, "Until the certificate expires", "instance")
    del workers[third]
    (default,) = (engine.clock_mhz for engine in SIMULATED if engine.name == "ntt")
    for instance, count in workers.items():
        chosen = {"instance": instance, "engine": "ntt", "operation": "encaps"}
        cycles, seconds = (
            shown(prometheus, "Mean cost of an item", "engine", column, **chosen)["ntt"]
            for column in (0, 1)
        )
        assert cycles / seconds == pytest.approx((default if count == 2 else 1) * 1e6, rel=0.05)


def test_the_alerts_read_series_that_exist(prometheus):
    (group,) = prometheus.get("rules")["groups"]
    for rule in group["rules"]:
        assert rule["health"] == "ok", rule
        assert selectors(rule["query"])
        for selector in selectors(rule["query"]):
            assert prometheus.has(selector), selector


def test_the_trouble_raises_its_alerts_and_no_others(prometheus):
    raised = {series.labels["alertname"] for series in prometheus.history("ALERTS")}
    by_chance = {"Down", "ReplicaDown", "EngineOut", "Slow"}  # Pending, for a moment.
    assert {name.removeprefix("Ringmill") for name in raised} - by_chance == TROUBLE
    assert shown(prometheus, "Alerts firing", "alertname").keys() == {
        "none",
        "RingmillShadowMismatch",
        "RingmillLogLinesLost",
    }
