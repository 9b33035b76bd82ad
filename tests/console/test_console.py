"""The console and /docs, in headless Chromium, on real servers."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from ringmill import Client
from tests.deploy import homemade
from tests.support.builds import needs_rtl
from tests.support.servers import environment, running_server, software_server

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("console")]

MARKUP = '<img src=x onerror="alert(1)"> & <b>bold</b>'
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def cores():
    with running_server("--workers", 2, "--simulation-seconds", 0.8) as server:
        yield server


def run(page, operation, size=None):
    page.get_by_label("Operation").select_option(operation)
    if size:
        page.locator("#size").select_option(size)
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#verdict")).not_to_have_text("Running")
    return page.locator("#verdict").inner_text()


def result(page, engine):
    return page.locator(f'#results [data-engine="{engine}"]')


def card(page, engine):
    return page.locator(f'#engines [data-engine="{engine}"]')


def shown(place, name):
    return place.locator(f"dt:text-is('{name}') + dd")


@needs_rtl
def test_an_idle_server_says_so_and_then_shows_the_traffic_of_all_its_workers(visit):
    with software_server("--workers", 2, "--engine", "mont-wide") as server:
        page = visit(server)
        expect(page.locator("#idle")).to_contain_text("No traffic yet")
        expect(page.locator("#scope")).to_contain_text("all 2 workers together")
        wide = card(page, "mont-wide")
        expect(wide).to_contain_text("In service")
        expect(shown(wide, "Median")).to_have_text("–")

        for _ in range(12):  # Each connection finds a worker anew.
            with Client(server.target) as client:
                report = client.modexp(3, 2**255, 2**256 - 189, engine="mont-wide").report
        expect(page.locator("#idle")).to_be_hidden()
        for unit, busy in report.units.items():
            expect(shown(wide, unit)).to_have_text(re.compile(r"\d%"))
            share = float(shown(wide, unit).inner_text().strip("<%"))
            assert share == pytest.approx(100 * busy / report.cycles, abs=0.51)
        for name in ("Requests", "Median", "p99", "Busy", "As silicon"):
            expect(shown(wide, name)).to_have_text(re.compile("[1-9]"))
        expect(shown(card(page, "software"), "Requests")).to_have_text("0 /s")


def test_rates_and_percentiles_follow_from_the_metrics(cores, visit):
    script = """async () => {
      const { History } = await import("./console/metrics.js");
      const text = (n) => [
        `ringmill_requests_total{engine="a",transport="rest"} ${30 * n}`,
        `ringmill_requests_total{engine="a",transport="grpc"} ${10 * n}`,
        `ringmill_request_duration_seconds_bucket{engine="a",le="0.5"} ${10 * n}`,
        `ringmill_request_duration_seconds_bucket{engine="a",le="1.0"} ${30 * n}`,
        `ringmill_request_duration_seconds_bucket{engine="a",le="+Inf"} ${40 * n}`,
        `ringmill_engine_busy_seconds_total{engine="a"} ${2 * n}`,
        `ringmill_engine_instances{engine="a"} 4.0`,
        `ringmill_engine_cycles_total{engine="a"} ${1e6 * n}`,
        `ringmill_engine_clock_hertz{engine="a"} 1e+08`,
      ].join("\\n");
      const history = new History();
      for (let n = 1; n <= 400; n++) history.add(text(n), 2 * n);
      const now = history.over("a", 10);
      const figures = [now.requestRate, now.latency(0.5), now.busy, now.asSilicon];
      figures.push(history.series("a").length);
      history.add(text(1), 802);
      return [...figures, history.over("a", 10).requestRate];
    }"""
    assert visit(cores).evaluate(script) == [20, 0.75, 0.25, 0.005, 150, 0]


@needs_rtl
def test_a_trial_sets_the_engines_side_by_side_and_its_command_works(cores, visit):
    page = visit(cores)
    assert run(page, "decaps") == "All 5 answers are the same."
    expect(result(page, "pyca")).to_contain_text("as its seed")
    expect(shown(result(page, "mlkem"), "Clock")).to_contain_text("MHz, timed")
    steps = result(page, "xnet").locator(".legend b").all_inner_texts()
    cycles = shown(result(page, "xnet"), "Cycles").inner_text()
    assert f"{sum(int(step.replace(',', '')) for step in steps):,}" == cycles

    command = page.locator("#curl").text_content()
    reply = subprocess.check_output(["sh", "-c", command], env=environment({"no_proxy": "*"}))
    report = json.loads(reply)["report"]
    assert f"{report['cycles']:,}" == shown(result(page, report["engine"]), "Cycles").inner_text()


@needs_rtl
@pytest.mark.parametrize(
    ("operation", "verdict"),
    [
        ("encaps", "All 5 answers pass a round trip"),
        ("keygen", "All 4 answers pass a round trip"),
        ("modexp", "All 4 answers are the same"),
        ("field_multiply", "All 4 answers are the same"),
        ("point_multiply", "answers are the same"),
        ("poly_multiply", "3 answers are the same. 1 gave no answer"),
    ],
)
def test_each_operation_can_be_tried(cores, visit, operation, verdict):
    assert verdict in run(visit(cores), operation)


@needs_rtl
def test_a_refusal_gives_the_servers_reason(cores, visit):
    page = visit(cores)
    run(page, "field_multiply", "GF(2^163)")
    expect(result(page, "mont-wide")).to_contain_text("Refused")
    expect(result(page, "mont-wide")).to_contain_text("has no binary fields")


def test_a_plugins_text_stays_text_and_its_wrong_answer_shows(visit, tmp_path):
    (tmp_path / "wrong.py").write_text(
        "from ringmill_accel import *\n"
        "class Wrong(Engine):\n"
        f"    info = EngineInfo('wrong', {MARKUP!r}, (Operation.MODEXP,), units=({MARKUP!r},))\n"
        "    def modexp(self, items, call):\n"
        "        for item in items:\n"
        "            size = (item.modulus.bit_length() + 7) // 8\n"
        "            yield pow(item.base + (size > 16), item.exponent, item.modulus).to_bytes(size)"
    )
    homemade.register(tmp_path, "wrong", "wrong:Wrong")
    with software_server(env={"PYTHONPATH": tmp_path}) as server:
        page = visit(server)
        expect(card(page, "wrong").locator(".description")).to_have_text(MARKUP)
        expect(card(page, "wrong").locator(".units dt")).to_have_text(MARKUP)
        assert card(page, "wrong").locator("img, b").count() == 0
        assert run(page, "modexp") == "The engines disagree."
        expect(result(page, "wrong")).to_contain_text("Differs")


def test_with_tokens_it_asks_for_one_from_the_keyboard_and_keeps_it_in_the_tab(visit):
    with software_server(env={"RINGMILL_TOKEN": "sesame"}) as server:
        page = visit(server)
        for typed, answer in (("barley", "does not take that token"), (" Bearer sesame ", "")):
            expect(page.get_by_label("Token")).to_be_focused()
            page.keyboard.type(f"{typed}\n")
            expect(page.locator("#sign-in-error" if answer else "#connection")).to_contain_text(
                answer or "Live"
            )

        for key in ("Tab", "End", "Home", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#verdict")).to_have_text("All 2 answers are the same.")
        assert "Bearer $RINGMILL_TOKEN" in page.locator("#curl").text_content()
        assert "sesame" not in page.content() + json.dumps(page.context.storage_state())

        page.reload()
        expect(page.locator("#connection")).to_have_text("Live")
        other = page.context.new_page()
        other.goto(server.url)
        expect(other.get_by_label("Token")).to_be_visible()
        page.get_by_role("button", name="Forget token").click()
        expect(page.get_by_label("Token")).to_be_visible()


def test_it_says_when_the_server_has_gone_and_carries_on_when_it_is_back(visit):
    with software_server() as server:
        page = visit(server)
        expect(page.locator("#connection")).to_have_text("Live")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    assert run(page, "modexp") == "The server did not answer."
    port = server.url.rpartition(":")[2]
    with software_server("--http-port", port, "--admin-port", 0, "--private-metrics"):
        expect(page.locator("#gone")).to_be_hidden()
        expect(page.locator("#idle")).to_contain_text("only health is shown")
        expect(card(page, "software")).to_contain_text("In service")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [340, 1280])
def test_it_fits_its_screen_and_its_text_stands_out(cores, visit, width, scheme):
    page = visit(cores, viewport={"width": width, "height": 800}, color_scheme=scheme)
    run(page, "decaps")
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    def luminance(name):
        colour = page.evaluate(f"getComputedStyle(document.body).getPropertyValue('--{name}')")
        levels = [((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in bytes.fromhex(colour[1:])]
        return 0.05 + sum(
            w * level for w, level in zip((0.2126, 0.7152, 0.0722), levels, strict=True)
        )

    assert (luminance("page") < 0.2) == (scheme == "dark")
    for ink in map(luminance, ("text", "muted", "good", "warn", "bad")):
        for ground in map(luminance, ("page", "panel")):
            assert max(ink / ground, ground / ink) >= 4.5  # WCAG's level AA


def test_docs_load_with_tokens_on_and_can_send_a_request(visit):
    with software_server(env={"RINGMILL_TOKEN": "sesame"}) as server:
        page = visit(server, "/docs")
        page.get_by_role("button", name="Authorize").first.click()
        page.locator(".modal-ux input").fill("sesame")
        page.locator(".modal-ux .authorize").click()
        page.locator(".modal-ux .btn-done").click()
        page.locator('[data-path="/v1/modexp"]').click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"engine": "software"')
