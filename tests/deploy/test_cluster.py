"""Three replicas behind HAProxy, with PostgreSQL and Prometheus, configured as Compose has them."""

import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PublicKey

from ringmill import CancelledError, Client, UnauthenticatedError, UnavailableError
from ringmill.text import read_base64, write_base64
from tests.deploy.compose import CLUSTER, REPLICAS, services
from tests.deploy.local_cluster import running_cluster
from tests.support.builds import needs_rtl
from tests.support.scraping import Scrape
from tests.support.servers import RINGMILL, environment
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.deploy, pytest.mark.xdist_group("cluster")]

PRIME = 2**255 - 19
ATTEMPTS = 5


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


def served(cluster, replica, **labels):
    return Scrape(cluster.replicas[replica]).total("requests_total", status="OK", **labels)


def test_one_grpc_channel_and_one_http_connection_each_reach_every_replica(cluster):
    with cluster.client("haproxy") as client:

        def all_have_served():
            assert client.field_multiply(6, 7, modulus=PRIME).value == 42
            cluster.post("/v1/field/multiply", a=6, b=7, modulus=101).raise_for_status()
            return all(
                served(cluster, replica, operation="field_multiply", transport=transport)
                for replica in REPLICAS
                for transport in ("grpc", "rest")
            )

        wait_until(all_have_served)


def test_the_token_is_required_behind_the_proxy(cluster):
    address = cluster.addresses["haproxy"]
    assert httpx.get(f"http://{address}:8080/v1/engines", trust_env=False).status_code == 401
    with Client(f"{address}:50051", token="") as client, pytest.raises(UnauthenticatedError):
        client.engines()


@pytest.mark.parametrize("maker", REPLICAS)
def test_a_key_made_through_one_replica_works_at_once_through_the_others(cluster, maker):
    with cluster.client(maker) as client:
        key = client.create_key(f"from-{maker}", "ML-KEM-768")
    secret, ciphertext = MLKEM768PublicKey.from_public_bytes(key.public_key).encapsulate()
    for other in set(REPLICAS) - {maker}:
        with cluster.client(other) as client:
            received = client.decaps(key=key.name, key_version=1, ciphertext=ciphertext)
        assert received.shared_secret == secret


def test_a_full_batch_passes_through_the_proxy(cluster):
    with cluster.client("haproxy") as client:
        pairs = client.batch_keygen("ML-KEM-1024", 1024).results
        sent = client.batch_encaps("ML-KEM-1024", [pair.public_key for pair in pairs]).results
    assert len({reply.shared_secret for reply in sent}) == 1024


def test_prometheus_scrapes_each_replica_and_has_the_alerts(cluster):
    def scraped():
        query = 'up{job="ringmill"} == 1 and on (instance) ringmill_build_info'
        found = cluster.ask_prometheus("query", query=query)["result"]
        return {series["metric"]["instance"] for series in found}

    wait_until(lambda: scraped() == {f"{cluster.addresses[name]}:8081" for name in REPLICAS})
    assert cluster.ask_prometheus("rules", type="alert")["groups"][0]["rules"]


@needs_rtl
def test_the_demo_puts_every_engine_to_work(cluster):
    command = [*services(CLUSTER)["demo"]["command"], "--duration=4"]
    variables = cluster.variables("demo")
    name, port = variables["RINGMILL_TARGET"].split(":")
    variables["RINGMILL_TARGET"] = f"{cluster.addresses[name]}:{port}"
    subprocess.run([RINGMILL, *command], env=environment(variables), check=True)
    with cluster.client("haproxy") as client:
        for engine in client.engines():
            assert any(served(cluster, name, engine=engine.name) for name in REPLICAS), engine.name


class Traffic:
    """Clients that decapsulate by name through HAProxy, and retry as the manual says."""

    def __init__(self, cluster, client):
        self._cluster = cluster
        self._client = client
        self._key = client.create_key("under-load", "ML-KEM-768")
        self._stop = threading.Event()
        self.retried = set()

    @contextmanager
    def flowing(self):
        """On leaving, it raises whatever a client met that it was not to retry."""
        self._stop.clear()
        with ThreadPoolExecutor(8) as threads:
            ways = [self._over_grpc, self._over_rest] * 4
            clients = [threads.submit(self._keep_asking, decaps) for decaps in ways]
            try:
                yield
            finally:
                self._stop.set()
                for client in clients:
                    client.result()

    def _keep_asking(self, decaps):
        public_key = MLKEM768PublicKey.from_public_bytes(self._key.public_key)
        while not self._stop.is_set():
            secret, ciphertext = public_key.encapsulate()
            assert self._with_retries(decaps, ciphertext) == secret

    def _with_retries(self, decaps, ciphertext):
        for attempt in range(ATTEMPTS - 1):
            try:
                return decaps(ciphertext)
            except (UnavailableError, CancelledError, httpx.TransportError):
                self.retried.add(decaps.__name__)
                time.sleep(0.05 * 2**attempt)
        return decaps(ciphertext)

    def _over_grpc(self, ciphertext):
        reply = self._client.decaps(key=self._key.name, key_version=1, ciphertext=ciphertext)
        return reply.shared_secret

    def _over_rest(self, ciphertext):
        fields = {"key": self._key.name, "key_version": 1, "ciphertext": write_base64(ciphertext)}
        reply = self._cluster.post("/v1/kem/decaps", **fields)
        if reply.status_code in (502, 503):
            raise UnavailableError(f"HTTP {reply.status_code}")
        return read_base64(reply.raise_for_status().json()["shared_secret"], "the secret")


def test_a_killed_replica_loses_no_request_and_returns_at_another_address(cluster):
    victim, *survivors = REPLICAS

    def wait_until_busy(replica):
        def count(transport):
            return served(cluster, replica, operation="decaps", transport=transport)

        goals = {transport: count(transport) + 20 for transport in ("grpc", "rest")}
        wait_until(lambda: all(count(transport) >= goal for transport, goal in goals.items()))

    with cluster.client("haproxy") as client:
        traffic = Traffic(cluster, client)
        with traffic.flowing():
            wait_until_busy(victim)
            # Frozen first, so that it surely dies with requests of both kinds in its hands.
            cluster.replicas[victim].process.send_signal(signal.SIGSTOP)
            try:
                wait_until_busy(survivors[0])
            finally:
                cluster.kill_replica(victim)
            for survivor in survivors:
                wait_until_busy(survivor)
        assert traffic.retried == {"_over_grpc", "_over_rest"}

        cluster.start_replica(victim)
        with traffic.flowing():
            wait_until_busy(victim)
