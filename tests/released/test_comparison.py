"""Each check of a release fails on a break, and passes an addition."""

import shutil
from dataclasses import make_dataclass
from functools import partialmethod

import click
import pytest
from prometheus_client import CollectorRegistry, Counter, Gauge

from tests.released.command_line import describe_commands
from tests.released.comparison import breaks, proto_breaks
from tests.released.python_names import describe_modules
from tests.released.routes import describe_openapi
from tests.released.service import describe_metrics
from tests.support import ROOT
from tests.support.scraping import get


def problems(released, current):
    """Without the paths that lead to them."""
    return [line.partition(": ")[2] for line in breaks(released, current)]


def python_problems(released, current):
    return problems(describe_modules({"module": released}), describe_modules({"module": current}))


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda a, b=1, *, c="": 0, []),
        (lambda a=0, b=1, new=2, *, newer=3, c="", **more: 0, []),
        (lambda a, b=1, c="": 0, []),
        (lambda a, b=1: 0, ["c is gone"]),
        (lambda x, b=1, *, c="": 0, ["a is gone", "x is now required"]),
        (lambda a, new=0, b=1, *, c="": 0, ["b has moved"]),
        (lambda a, *, b=1, c="": 0, ["b became keyword-only"]),
        (lambda a, /, b=1, *, c="": 0, ["a became positional-only"]),
        (lambda a, b=2, *, c="": 0, ["b lost its default, 1"]),
        (lambda a, b, *, c="": 0, ["b lost its default, 1"]),
        (lambda a, b=1, *, c="", new: 0, ["new is now required"]),
    ],
)
def test_arguments(function, expected):
    assert python_problems({"f": lambda a, b=1, *, c="": 0}, {"f": function}) == expected


def test_names_and_constants():
    assert python_problems({"A": 1, "B": 2}, {"A": 3, "C": 2}) == ["1 became 3", "B is gone"]


def test_base_classes():
    def errors(*bases):
        base = type("Base", (Exception,), {})
        return {"Base": base, "Child": type("Child", bases or (base,), {})}

    assert python_problems(errors(), errors()) == []
    assert python_problems(errors(), errors(ValueError)) == ["module.Base is gone"]


def test_fields_of_a_dataclass():
    released = {"Pair": make_dataclass("Pair", ["x", "y"])}
    assert (
        python_problems(released, {"Pair": make_dataclass("Pair", ["x", "y", ("z", int, 0)])}) == []
    )
    assert python_problems(released, {"Pair": make_dataclass("Pair", ["x"])}) == ["y is gone"] * 2


def test_methods_and_attributes():
    class Released:
        def __init__(self):
            self.size = 0

        def call(self, a): ...

    class Rewritten:
        size = property(lambda self: 0)
        call = partialmethod(lambda self, name, a: None, "call")

    class Broken:
        length = 0

        async def call(self, a): ...

    assert python_problems({"C": Released}, {"C": Rewritten}) == []
    assert python_problems({"C": Released}, {"C": Broken}) == [
        "size is gone",
        "(a) became async (a)",
    ]


def command_tree(*parameters, name="run"):
    return describe_commands(click.Group(commands=[click.Command(name, params=list(parameters))]))


def mode(*flags, **changes):
    attributes = {"envvar": "MODE", "default": "a", "type": click.Choice("ab")} | changes
    return click.Option(flags or ["--mode", "-m"], **attributes)


@pytest.mark.parametrize(
    ("current", "expected"),
    [
        (command_tree(mode(type=click.Choice("abc")), click.Option(["--new"])), []),
        (command_tree(mode(), name="go"), ["ringmill run is gone"]),
        (command_tree(mode("--mode")), ["-m is gone"]),
        (command_tree(mode(envvar="STYLE")), ["MODE is gone"] * 2),
        (command_tree(mode(default="b")), ["a became b"] * 2),
        (command_tree(mode(type=click.Choice("a"))), ["b is gone"] * 2),
        (command_tree(mode(), click.Argument(["file"])), ["argument 1 is now required"]),
    ],
)
def test_commands(current, expected):
    assert problems(command_tree(mode()), current) == expected


def test_routes_and_their_fields(server):
    document = get(server, "/openapi.json").json()
    released = describe_openapi(document)
    fields = document["components"]["schemas"]["EncapsResponse"]["properties"]

    fields["new"] = {"type": "string"}
    document["paths"]["/v1/new"] = document["paths"]["/v1/modexp"]
    assert problems(released, describe_openapi(document)) == []

    del document["paths"]["/v1/keys/{name}"]["delete"], fields["ciphertext"]
    fields["shared_secret"] = {"type": "string"}
    assert problems(released, describe_openapi(document)) == [
        "DELETE /v1/keys/{name} is gone",
        "ciphertext is gone",
        "base64 became string",
    ]


def one_metric(kind=Counter, name="ringmill_calls", **labels):
    registry = CollectorRegistry()
    kind(name, "", labels, registry=registry).labels(**labels)
    return describe_metrics(registry.collect())


@pytest.mark.parametrize(
    ("current", "expected"),
    [
        (one_metric(status="OK", new="x"), []),
        (one_metric(name="ringmill_requests", status="OK"), ["ringmill_calls is gone"]),
        (one_metric(Gauge, status="OK"), ["counter became gauge"]),
        (one_metric(code="OK"), ["status is gone", "OK is gone"]),
    ],
)
def test_metrics(current, expected):
    assert problems(one_metric(status="OK"), current) == expected


@pytest.mark.parametrize(
    ("replacement", "expected"),
    [
        ("string message = 2; string new = 99;", ""),
        ("", "was deleted"),
        ("string text = 2;", "changed name"),
        ("bytes message = 2;", "changed type"),
        ("string message = 99;", "was deleted"),
    ],
)
def test_proto_fields(release, tmp_path, replacement, expected):
    current = shutil.copytree(release / "proto", tmp_path / "proto")
    file = current / "ringmill" / "v1" / "error.proto"
    assert "string message = 2;" in file.read_text()
    file.write_text(file.read_text().replace("string message = 2;", replacement))

    found = "\n".join(proto_breaks(release / "proto", current, ROOT / "proto" / "buf.yaml"))
    assert expected in found if expected else not found
