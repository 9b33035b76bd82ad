"""Runs a real Prometheus on loopback, with our alert rules, and queries it."""

import json
import socket
import statistics
import subprocess
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple

import httpx

from tests.deploy.dashboards import DEPLOY

ALERTS = DEPLOY / "prometheus" / "alerts.yml"


class Series(NamedTuple):
    labels: dict[str, str]
    values: dict[float, float]
    """By time."""

    @property
    def typical(self):
        return statistics.median(self.values.values())


class Prometheus:
    def __init__(self, http):
        self._http = http
        self._start = time.time()
        self._end = None

    def freeze(self):
        """From here on, queries are asked as of this moment."""
        self._end = time.time()

    def get(self, path, **parameters):
        response = self._http.get(path, params=parameters)
        assert response.is_success, response.text
        return response.json()["data"]

    def now(self, query):
        found = self.get("query", query=query, time=self._end or time.time())["result"]
        return [_series(each["metric"], [each["value"]]) for each in found]

    def history(self, query):
        span = {"start": self._start, "end": self._end or time.time(), "step": 1}
        found = self.get("query_range", query=query, **span)["result"]
        return [_series(each["metric"], each["values"]) for each in found]

    def has(self, selector):
        return bool(self.get("series", **{"match[]": selector}))

    def wait_for(self, query):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            # It refuses connections at first, and then answers 503.
            with suppress(httpx.ConnectError):
                if self._http.get("status/tsdb").is_success and self.now(query):
                    return
            time.sleep(0.2)
        raise TimeoutError(f"Prometheus never had {query}")


def _series(labels, points):
    return Series(labels, {moment: float(value) for moment, value in points})


@contextmanager
def running_prometheus(folder, targets):
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(ALERTS)],
        "scrape_configs": [{"job_name": "ringmill", "static_configs": [{"targets": targets}]}],
    }
    (folder / "prometheus.yml").write_text(json.dumps(config))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [
        "prometheus",
        f"--config.file={folder / 'prometheus.yml'}",
        f"--storage.tsdb.path={folder / 'samples'}",
        f"--web.listen-address={address}",
        "--log.level=warn",
    ]
    with (
        subprocess.Popen(command) as process,
        httpx.Client(base_url=f"http://{address}/api/v1/", trust_env=False, timeout=60) as http,
    ):
        try:
            yield Prometheus(http)
        finally:
            process.kill()
