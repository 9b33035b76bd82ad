"""Reads a server's metrics as Prometheus would."""

import time

import httpx
from prometheus_client.parser import text_string_to_metric_families


def get(server, path):
    return httpx.get(server.url + path, trust_env=False, verify=False, timeout=60)


class Scrape:
    def __init__(self, server):
        families = text_string_to_metric_families(get(server, "/metrics").text)
        self.families = {family.name: family for family in families}
        self.samples = [sample for family in self.families.values() for sample in family.samples]

    def total(self, name, **labels):
        """The sum over the series that have these labels."""
        return sum(
            sample.value
            for sample in self.samples
            if sample.name == f"ringmill_{name}" and labels.items() <= sample.labels.items()
        )

    def by_worker(self, name):
        """A `process_*` family of a server with several workers, by process id."""
        return {int(sample.labels["pid"]): sample.value for sample in self.families[name].samples}


def wait_for(server, value, name, **labels):
    deadline = time.monotonic() + 30
    while (found := Scrape(server).total(name, **labels)) != value:
        assert time.monotonic() < deadline, f"{name} stayed at {found}, not {value}"
        time.sleep(0.02)
