"""A server's replies, as tables for people or as JSON for programs."""

import json
import sys
from collections.abc import Iterable, Mapping, MutableSequence
from pathlib import Path
from typing import Any

import click
from google.protobuf.message import Message

from ringmill.cli.files.outputs import OutputFiles
from ringmill.text import write_base64
from ringmill.v1.key_pb2 import Key
from ringmill.v1.report_pb2 import Report
from ringmill_accel.lab.tables import print_cycles, print_table


def plain(value: object) -> Any:
    """A message as JSON's types. protobuf's own converter would write cycles as strings."""
    if isinstance(value, Message):
        return {
            field.name: plain(getattr(value, field.name))
            for field in value.DESCRIPTOR.fields
            if not field.has_presence or value.HasField(field.name)
        }
    if isinstance(value, Mapping):
        return {key: plain(value[key]) for key in sorted(value)}
    if isinstance(value, MutableSequence):
        return [plain(element) for element in value]
    return write_base64(value) if isinstance(value, bytes) else value


def print_json(document: Mapping[str, object]) -> None:
    click.echo(json.dumps(document, indent=2))


def print_keys(keys: Iterable[Key]) -> None:
    print_table(
        ("name", "algorithm", "version", "state", "created"),
        [(key.name, key.algorithm, key.version, key.state, key.created) for key in keys],
    )


def print_versions(versions: Iterable[Key]) -> None:
    print_table(
        ("version", "state", "created", "fingerprint"),
        [(key.version, key.state, key.created, key.fingerprint.hex()) for key in versions],
    )


def print_key(key: Key, as_json: bool) -> None:
    if as_json:
        print_json(plain(key))
    else:
        print_keys([key])


def print_outcome(
    values: Mapping[str, object], files: OutputFiles, report: Report | None, as_json: bool
) -> None:
    paths = {field: click.format_filename(path) for field, path in files.paths.items()}
    if as_json:
        print_json({**values, "files": paths, "report": plain(report)})
        return
    for field, value in {**values, **paths}.items():
        click.echo(f"{field.replace('_', ' ')}: {value}")
    if report:
        click.echo()
        _print_report(report)


class ByteOutput:
    """Bytes for a file or standard output.

    It is made before the request, so that a file that is in the way is noticed before the work.
    """

    def __init__(self, field: str, out: Path | None, force: bool, as_json: bool) -> None:
        self._field = field
        self._files = OutputFiles({field: out} if out and str(out) != "-" else {}, force)
        self._as_json = as_json

    def write(self, data: bytes, as_text: bool, report: Report | None, **facts: object) -> None:
        to_terminal = not self._files.paths and sys.stdout.isatty()
        as_text = as_text or (to_terminal and self._field != "plaintext")
        content = f"{write_base64(data)}\n".encode() if as_text else data
        if self._files.paths:
            self._files.write(**{self._field: content})
            print_outcome(facts, self._files, report, self._as_json)
        elif self._as_json:
            print_json({self._field: write_base64(data), **facts, "report": plain(report)})
        else:
            click.echo(content, nl=False)


def _print_report(report: Report) -> None:
    summary: dict[str, str | float] = {
        "engine": report.engine,
        "queue µs": report.queue_us,
        "wall µs": report.wall_us,
    }
    if report.cycles:
        summary["host µs"] = report.host_us
        summary["cycles"] = report.cycles
        summary["clock MHz"] = report.clock_mhz
        summary["device µs"] = round(report.device_us, 2)
    print_table(list(summary), [list(summary.values())])
    if not report.cycles:
        return
    click.echo()
    steps = [(step.name, step.count, step.cycles) for step in report.steps]
    print_cycles(report.cycles, steps, dict(sorted(report.units.items())))
