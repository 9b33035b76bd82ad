"""The options that name a kind of work. Each is a key of a scenario's [[work]] table."""

from collections.abc import Mapping

import click

from ringmill.cli.lab.common import Callback, Decorator
from ringmill.cli.options import with_options
from ringmill_accel.operations import Operation, find_operation
from ringmill_accel.workloads import Work
from ringmill_accel.workloads.files import usual_work
from ringmill_accel.workloads.kinds import WORK_KINDS

_SHORT_FLAGS = {"algorithm": ["-a"], "n": ["-n"], "q": ["-q"]}


def work_options(command: Callback) -> Callback:
    """The command takes them as `**work_flags`, for `choose_work`."""
    keys = dict.fromkeys(key for operation in Operation for key in _own_keys(operation))
    batch = click.option("--batch", type=int, help="Put this many items in the request.")
    return with_options(command, *map(_option, keys), batch)


def choose_work(
    name: str, flags: Mapping[str, object], preferred: Mapping[str, object] | None = None
) -> Work:
    """The operation with the values of `work_options`; for the rest, `preferred` or usual ones."""
    operation = find_operation(name)
    kind = WORK_KINDS[operation]
    given = {key: value for key, value in flags.items() if value is not None and value is not False}
    if foreign := [key for key in given if key not in kind.model_fields]:
        own = ", ".join(map(flag, _own_keys(operation)))
        raise click.UsageError(f"{flag(foreign[0])} is not for {operation}, which takes {own}")
    return usual_work(operation, preferred or {}, given)


def list_usual_work() -> str:
    """For the help. click does not wrap a paragraph that starts with a backspace."""
    lines = [f"  {choose_work(operation, {}).label}" for operation in Operation]
    return "\n".join(["\b", "The operations, and what each runs unless told otherwise:", *lines])


def _own_keys(operation: Operation) -> list[str]:
    return [key for key in WORK_KINDS[operation].model_fields if key not in Work.model_fields]


def _option(key: str) -> Decorator:
    operations = [operation for operation in Operation if key in _own_keys(operation)]
    field = WORK_KINDS[operations[0]].model_fields[key]
    flags = flag(key), *_SHORT_FLAGS.get(key, ())
    text = f"For {', '.join(operations)}: {field.description}."
    if field.annotation is bool:
        return click.option(*flags, is_flag=True, help=text)
    if field.annotation in (int, int | None):
        return click.option(*flags, type=int, help=text)
    return click.option(*flags, metavar="NAME", help=text)


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")
