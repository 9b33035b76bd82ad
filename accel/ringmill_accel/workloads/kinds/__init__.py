"""The kind of `Work` that each operation has. Every module here is searched for them."""

from collections.abc import Iterator
from importlib import import_module
from inspect import getmembers, isclass
from pkgutil import iter_modules

from ringmill_accel.operations import Operation
from ringmill_accel.workloads.work import Work


def _search() -> Iterator[type[Work]]:
    for module in iter_modules(__path__, f"{__name__}."):
        for _, member in getmembers(import_module(module.name), isclass):
            if issubclass(member, Work):
                yield member


_FOUND = {kind.model_fields["operation"].default: kind for kind in _search()}
WORK_KINDS = {operation: _FOUND[operation] for operation in Operation}
