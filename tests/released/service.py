"""Describes a running server from the outside: its routes, its gRPC methods and its metrics."""

import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import grpc
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from ringmill import Client
from tests.released.routes import describe_openapi
from tests.support.certificates import Authority
from tests.support.scraping import Scrape, get, wait_for
from tests.support.servers import running_server

HERE = Path(__file__).parent
SETTINGS = HERE / "settings.toml"

_PAGES = ("/healthz", "/readyz", "/metrics", "/openapi.json")
"""The routes that OpenAPI does not list."""
_FIXED_LABELS = ("operation", "transport", "status", "reason", "result", "le")
"""Those whose values do not depend on the engines that were built."""


@contextmanager
def server_with_settings(settings):
    """Starts only if it knows every key of the text. It has the files that SETTINGS names."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Authority(folder, "authority").issue("server")
        (folder / "token").write_text("a-token")
        (folder / "master.key").write_text("00" * 32)
        (folder / "settings.toml").write_text(settings)
        with running_server("--config", "settings.toml", cwd=folder) as server:
            yield server


@contextmanager
def server_with_every_metric():
    """Some series appear only with a core's first request, or a shadow's first replay."""
    with tempfile.TemporaryDirectory() as name:
        site = Path(name)
        (site / "costed.py").write_text((HERE / "plugin.py").read_text())
        (package := site / "costed-1.dist-info").mkdir()
        (package / "METADATA").write_text("Name: costed\nVersion: 1\n")
        (package / "entry_points.txt").write_text("[ringmill.engines]\ncosted = costed:Costed\n")
        (config := site / "shadow.toml").write_text('[[shadows]]\nengine = "costed"\nshare = 1\n')

        with running_server("--config", config, env={"PYTHONPATH": site}) as server:
            with Client(server.target, timeout=60, token="") as client:
                client.modexp(4, 13, 497, engine="costed")
                client.modexp(4, 13, 497, engine="software")
            wait_for(server, 1, "shadow_replays_total", result="match")
            yield server


def describe_service(server):
    return {
        "rest": describe_openapi(get(server, "/openapi.json").json())
        | {"pages": [page for page in _PAGES if get(server, page).is_success]},
        "grpc": _describe_grpc(server),
        "metrics": describe_metrics(Scrape(server).families.values()),
    }


def _describe_grpc(server):
    with grpc.insecure_channel(server.target, [("grpc.enable_http_proxy", 0)]) as channel:
        database = ProtoReflectionDescriptorDatabase(channel)
        pool = DescriptorPool(database)
        return {
            name: [method.name for method in pool.FindServiceByName(name).methods]
            for name in sorted(database.get_services())
        }


def describe_metrics(families):
    metrics = {}
    values = defaultdict(set)
    for family in families:
        if family.name.startswith("ringmill_"):
            labels = {pair for sample in family.samples for pair in sample.labels.items()}
            metrics[family.name] = {"type": family.type, "labels": sorted(dict(labels))}
            for label, value in labels:
                values[label].add(value)
    return metrics | {"label values": {label: sorted(values[label]) for label in _FIXED_LABELS}}
