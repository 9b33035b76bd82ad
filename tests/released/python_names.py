"""Describes the public Python names as a running program finds them, wherever they are defined."""

import dis
import inspect
import pkgutil
from enum import Enum
from functools import cached_property
from importlib import import_module
from unittest.mock import NonCallableMock

EXPORTING_MODULES = (
    "ringmill",
    "ringmill_accel",
    "ringmill_accel.lab.reproduce",
    "ringmill_accel.workloads",
)
"""Their `__all__` is public."""
LISTED_NAMES = {
    "ringmill_accel.simulation.bench": "Bench Reply",
    "ringmill_accel.lab.programs.port": """
        DESCRIBE WIPE OK UNKNOWN_COMMAND BAD_ARGUMENT BAD_LENGTH
        Command Programs Trial Trials status_word""",
    "ringmill_accel.lab.programs.montgomery": """
        OPCODES SET_MODULUS LOAD STORE MULTIPLY ADD SUBTRACT SELECT PRIME BINARY CYCLIC TERNARY
        Program CyclicProgram header random_modulus sample_program read_back trials""",
    "ringmill_accel.lab.programs.ring": """
        OPCODES CONFIGURE LOAD MULTIPLY STORE SHAPES CYCLIC NEGACYCLIC NTRU_PRIME
        Description Polynomial schoolbook pack configure load multiply random_terms
        sample_program read_back trials""",
}

_PROTOCOLS = {"__enter__", "__exit__", "__aenter__", "__aexit__", "__iter__", "__len__"}
_LIBRARIES = ("builtins", "pydantic")
"""What a class inherits from these is theirs to change, so only the base's name is described."""
_LITERALS = (type(None), bool, int, float, str, bytes)


def describe_python():
    modules = {name: _find(name, import_module(name).__all__) for name in EXPORTING_MODULES}
    modules |= {name: _find(name, listed.split()) for name, listed in LISTED_NAMES.items()}
    return describe_modules(modules) | {"ringmill.v1": _generated_names()}


def describe_modules(modules):
    """`modules` holds each module's public values, by name."""
    classes = {
        f"{module}.{name}": value
        for module, values in modules.items()
        for name, value in values.items()
        if _is_class(value)
    }
    return {
        module: {
            name: _describe(value, _without(classes, f"{module}.{name}"))
            for name, value in values.items()
        }
        for module, values in modules.items()
    }


def _find(module_name, names):
    module = import_module(module_name)
    return {name: getattr(module, name) for name in names if hasattr(module, name)}


def _generated_names():
    """Only the names: buf compares what is in the messages."""
    package = import_module("ringmill.v1")
    names = {}
    for found in pkgutil.iter_modules(package.__path__):
        module = import_module(f"ringmill.v1.{found.name}")
        names[found.name] = [
            name
            for name, value in vars(module).items()
            if not name.startswith("_") and callable(value) and value.__module__ == module.__name__
        ]
    return names


def _without(table, key):
    return {name: value for name, value in table.items() if name != key}


def _is_class(value):
    return inspect.isclass(value) and not hasattr(value, "__origin__")


def _describe(value, other_classes):
    if _is_class(value):
        return _describe_class(value, other_classes)
    if inspect.isroutine(value):
        return _signature(value)
    if isinstance(value, _LITERALS):
        return {"value": value}
    if isinstance(value, range):
        return {"holds": list(value)}
    if isinstance(value, tuple) and all(hasattr(entry, "name") for entry in value):
        return {"holds": [entry.name for entry in value]}
    return None


def _describe_class(kind, other_classes):
    bases = [name for name, other in other_classes.items() if other in kind.__mro__]
    bases += [base.__name__ for base in kind.__mro__[:-1] if _package(base) in _LIBRARIES]
    description = {"is_a": bases}
    if issubclass(kind, Enum):
        description["values"] = {name: member.value for name, member in kind.__members__.items()}
    elif not hasattr(kind, "DESCRIPTOR"):
        members = _members(kind)
        description |= {
            "constructor": _signature(kind),
            "attributes": [name for name, signature in members.items() if not signature],
            "methods": {name: signature for name, signature in members.items() if signature},
        }
    return {key: value for key, value in description.items() if value}


def _package(kind):
    return kind.__module__.partition(".")[0]


def _members(kind):
    """Each method's signature, and None for each attribute."""
    names = set()
    for base in kind.__mro__:
        if _package(base) not in _LIBRARIES:
            names |= {*vars(base), *inspect.get_annotations(base), *_set_by_constructor(base)}
    public = sorted(name for name in names if not name.startswith("_") or name in _PROTOCOLS)
    return {name: _method_signature(kind, name) for name in public}


def _set_by_constructor(kind):
    constructor = vars(kind).get("__init__")
    if not inspect.isfunction(constructor):
        return []
    return [
        step.argval for step in dis.get_instructions(constructor) if step.opname == "STORE_ATTR"
    ]


def _method_signature(kind, name):
    """As an instance offers it, whether it is a function or another descriptor."""
    member = inspect.getattr_static(kind, name, None)
    if inspect.isdatadescriptor(member) or isinstance(member, cached_property):
        return None
    if hasattr(member, "__get__"):
        # Bound to a stand-in, since a constructor might connect or compile.
        member = member.__get__(NonCallableMock(), kind)
    return _signature(member) if callable(member) else None


def _signature(function):
    """With no annotations, and `...` for a default that is no literal."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # A native function has none.
        return "native"
    parameters = [
        parameter.replace(annotation=parameter.empty, default=_literal(parameter.default))
        for parameter in signature.parameters.values()
    ]
    text = str(inspect.Signature(parameters)).replace("=Ellipsis", "=...").replace("'", '"')
    return f"async {text}" if inspect.iscoroutinefunction(function) else text


def _literal(default):
    if isinstance(default, Enum):
        return default.value
    if default is inspect.Parameter.empty or isinstance(default, _LITERALS) or default == ():
        return default
    return ...
