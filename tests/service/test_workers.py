"""Several processes behind one pair of ports."""

import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from ringmill.errors import UnavailableError
from ringmill.server import ports
from ringmill.server.settings import Settings
from tests.support.offers import SIMULATED
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import ANY_PORTS, RINGMILL, environment, running_server
from tests.support.waiting import wait_until
from tests.support.wire import Grpc, Rest

FLAGS = ("--workers", 2)
# So many connections all land on one of two workers once in 2^31 runs.
CONNECTIONS = 32


@pytest.fixture(scope="module")
def pair():
    with running_server(*FLAGS) as running:
        yield running


def pids(server):
    return set(Scrape(server).by_worker("process_resident_memory_bytes"))


def has_ended(pid):
    """A process whose parent died may stay a zombie."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_every_family_adds_up(pair, server):
    together, alone = Scrape(pair), Scrape(server)
    # A step has no series until a core takes it, as another test's request may have made one do.
    differing = {one.name for one in together.samples} ^ {one.name for one in alone.samples}
    assert differing <= {"ringmill_engine_step_cycles_total"}
    assert (together.total("workers"), together.total("build_info")) == (2, 1)
    assert together.total("engine_instances") == 2 * alone.total("engine_instances")
    for engine in SIMULATED:
        assert together.total("engine_clock_hertz", engine=engine.name) == engine.clock_mhz * 1e6


@pytest.mark.parametrize("transport", [Rest, Grpc])
def test_workers_count_together_and_draw_apart(pair, transport):
    before = Scrape(pair).total("requests_total")
    keys = {
        transport(pair).call("keygen", algorithm="ML-KEM-512")["public_key"]
        for _ in range(CONNECTIONS)
    }
    assert len(keys) == CONNECTIONS
    for _ in range(4):
        assert Scrape(pair).total("requests_total") == before + CONNECTIONS


@pytest.mark.parametrize("transport", [Rest, Grpc])
def test_each_worker_answers_a_share_of_the_connections(pair, transport):
    def ask():
        return transport(pair).call("modexp", base=2, exponent=3, modulus=11)["result"]

    for worker in pids(pair):
        with ThreadPoolExecutor(CONNECTIONS) as threads:
            os.kill(worker, signal.SIGSTOP)
            try:
                calls = [threads.submit(ask) for _ in range(CONNECTIONS)]
                assert wait(calls, timeout=30, return_when=FIRST_COMPLETED).done
            finally:
                os.kill(worker, signal.SIGCONT)
        assert {call.result() for call in calls} == {b"\x08"}


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("flag", "address"), [("--http-port", "url"), ("--grpc-port", "target")])
def test_another_server_cannot_join(pair, flag, address, workers):
    port = getattr(pair, address).rpartition(":")[2]
    command = [RINGMILL, "serve", flag, port, "--workers", str(workers)]
    ended = subprocess.run(
        command, env=environment(ANY_PORTS), capture_output=True, text=True, timeout=60
    )
    assert f"{port}: address already in use; choose another {flag}" in ended.stderr


def test_a_port_is_held_while_no_worker_listens():
    with ports.reserved(Settings(http_port=0, grpc_port=0, workers=2)) as settings:
        with pytest.raises(UnavailableError, match="already in use"), ports.reserved(settings):
            pass
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection((settings.host, settings.http_port))


def test_a_server_can_follow_another_on_its_port_at_once():
    with socket.create_server(("127.0.0.1", 0)) as earlier:
        host, port = earlier.getsockname()
        with socket.create_connection((host, port)):
            earlier.accept()[0].close()
    with ports.reserved(Settings(http_port=port, grpc_port=0, workers=2)) as settings:
        ports.listen(settings, "http_port").close()


def test_a_crashed_worker_is_replaced_and_leaves_only_its_counts(pair):
    for _ in range(CONNECTIONS):
        Rest(pair).call("keygen", algorithm="ML-KEM-512")
    before = Scrape(pair)
    victim, survivor = pids(pair)

    os.kill(victim, signal.SIGKILL)
    pair.wait_for_log(f"process {victim} ended by signal 9")
    wait_for(pair, before.total("engine_instances"), "engine_instances")

    after = Scrape(pair)
    assert after.total("workers") == len(pids(pair)) == 2
    assert pids(pair) & {victim, survivor} == {survivor}
    assert after.total("operations_total") == before.total("operations_total")


def test_a_replacement_needs_no_folder_and_the_dead_do_not_pile_up(tmp_path):
    (folder := tmp_path / "cleaned").mkdir()
    with running_server(*FLAGS, env={"TMPDIR": folder}) as server:
        folder.rmdir()
        for _ in range(CONNECTIONS):
            Rest(server).call("keygen", algorithm="ML-KEM-512")
        before, sizes = Scrape(server), sheet_sizes(server)
        for victim in pids(server):
            os.kill(victim, signal.SIGKILL)
        wait_until(lambda: server.log().count("ended by signal 9") == 2)
        wait_until(lambda: has_workers(server, before))
        Rest(server).call("keygen", algorithm="ML-KEM-512")

        after = Scrape(server)
        for name in ("requests_total", "request_duration_seconds_count"):
            assert (before.total(name), after.total(name)) == (CONNECTIONS, CONNECTIONS + 1)
        assert sheet_sizes(server) == sizes


def sheet_sizes(server):
    """Of the files that a scrape reads."""
    descriptors = Path(f"/proc/{server.process.pid}/fd").iterdir()
    sheets = [path.stat() for path in descriptors if "metrics" in path.readlink().name]
    assert sheets
    return {sheet.st_ino: sheet.st_size for sheet in sheets}


def has_workers(server, as_before):
    with suppress(httpx.TransportError):
        return Scrape(server).total("engine_instances") == as_before.total("engine_instances")


def test_shared_histograms_are_those_of_the_library(pair, server):
    for each in (pair, server):
        Rest(each).call("keygen", algorithm="ML-KEM-512")
    name = "ringmill_request_duration_seconds"
    labels = {"operation": "keygen", "engine": "software", "transport": "rest"}
    shared, own = (
        {
            sample.labels.get("le", sample.name): sample.value
            for sample in Scrape(each).families[name].samples
            if labels.items() <= sample.labels.items()
        }
        for each in (pair, server)
    )
    assert shared.keys() == own.keys()
    count, _ = shared.pop(f"{name}_count"), shared.pop(f"{name}_sum")
    buckets = [shared[edge] for edge in sorted(shared, key=float)]
    assert buckets == sorted(buckets)
    assert buckets[-1] == count > 0


def test_sighup_kills_no_worker_that_is_starting(pair):
    victim, survivor = pids(pair)
    before, logged = Scrape(pair), len(pair.log())
    os.kill(victim, signal.SIGKILL)
    pair.wait_for_log(f"process {victim} ended")

    def hang_up():
        pair.process.send_signal(signal.SIGHUP)
        return has_workers(pair, before) and pids(pair) - {victim, survivor}

    wait_until(hang_up)
    assert pair.log()[logged:].count("Restarting a worker") == 1


SUPERVISE = """
import os
from ringmill.errors import UnavailableError
from ringmill.server.settings import Settings
from ringmill.server.supervisor import supervise

def work(settings, announce, sheets):
    {}

if __name__ == "__main__":
    supervise(Settings(http_port=0, grpc_port=0, workers=2), work, print, os.dup(2))
"""


@pytest.mark.builds
@pytest.mark.parametrize(
    ("work", "words"),
    [("raise UnavailableError('it is locked')", "it is locked"), ("os._exit(3)", "with status 3")],
)
def test_a_worker_that_cannot_start_stops_the_server(work, words, tmp_path):
    (script := tmp_path / "server.py").write_text(SUPERVISE.format(work))
    ended = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert ended.stdout == ""
    assert re.search(f"UnavailableError: .*{words}$", ended.stderr)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_nothing_outlives_the_supervisor(number, tmp_path):
    with running_server(*FLAGS, env={"TMPDIR": tmp_path}) as server:
        workers = pids(server)
        server.process.send_signal(number)
        assert server.process.wait(20) == (0 if number == signal.SIGTERM else -number)
        wait_until(lambda: all(map(has_ended, workers)))
        assert len(workers) == 2
        assert not list(tmp_path.iterdir())
        assert server.log() == ""
