"""Reads scenarios from TOML. The built-in ones are such files too."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.names import fold
from ringmill_accel.operations import Operation, find_operation
from ringmill_accel.toml import explain_value, read_toml, respell
from ringmill_accel.workloads.kinds import WORK_KINDS
from ringmill_accel.workloads.scenario import Scenario
from ringmill_accel.workloads.work import Work

_MAX_KINDS = 256

WorkReader = Callable[[dict[str, Any]], Work]


def built_in_scenarios() -> dict[str, Path]:
    return {
        path.stem: path for path in sorted(Path(__file__).with_name("scenarios").glob("*.toml"))
    }


def load_scenario(name_or_path: str, read: WorkReader | None = None) -> Scenario:
    """A built-in scenario by its name, or else a file. `read` may know more kinds of table."""
    built_in = built_in_scenarios()
    path = built_in.get(fold(name_or_path), Path(name_or_path))
    if not os.path.lexists(path):
        raise InvalidArgumentError(
            f"there is no scenario {name_or_path!r}; "
            f"give a TOML file, or one of {', '.join(built_in)}"
        )
    document = read_toml(path)
    try:
        return Scenario(path.stem, _read_tables(document, read or read_work))
    except (ValueError, InvalidArgumentError) as error:
        raise InvalidArgumentError(f"cannot use {path}: {error}") from None


def _read_tables(document: dict[str, Any], read: WorkReader) -> tuple[Work, ...]:
    tables = respell(document, ["work"]).get("work")
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise ValueError("it needs a [[work]] table for each kind of request")
    if len(tables) > _MAX_KINDS:
        raise ValueError(f"it has {len(tables)} [[work]] tables; the limit is {_MAX_KINDS}")
    work = []
    for number, table in enumerate(tables, 1):
        try:
            work.append(read(table))
        except InvalidArgumentError as error:
            raise ValueError(f"[[work]] number {number}: {error}") from None
    return tuple(work)


def read_work(table: dict[str, Any]) -> Work:
    """What one [[work]] table describes."""
    if "key" in map(fold, table):
        raise InvalidArgumentError("work on a stored key needs a server, so only `load` runs it")
    operation = find_operation(operation_named(table))
    return make_work(WORK_KINDS[operation], operation, table)


def usual_work(operation: Operation, *preferences: Mapping[str, object]) -> Work:
    """With the lab's usual values, or those of the preferences that concern it. The last wins."""
    kind = WORK_KINDS[operation]
    keys = {**kind.usual, **{key: each[key] for each in preferences for key in each}}
    return make_work(kind, operation, {key: keys[key] for key in keys if key in kind.model_fields})


def operation_named(table: dict[str, Any]) -> str:
    return next((str(value) for key, value in table.items() if fold(key) == "operation"), "")


def make_work(kind: type[Work], operation: str, table: dict[str, Any]) -> Work:
    try:
        return kind.model_validate(respell(table, kind.model_fields) | {"operation": operation})
    except ValidationError as invalid:
        raise InvalidArgumentError("; ".join(map(_explain, invalid.errors()))) from None


def _explain(error: ErrorDetails) -> str:
    return " ".join([*map(str, error["loc"][:1]), explain_value(error)])
