"""Finds what a release had and today's code lacks. Additions are no break."""

import inspect
import subprocess
import sys
from pathlib import Path

_Parameter = inspect.Parameter
_BUF = Path(sys.executable).with_name("buf")


def breaks(released, current, path=()):
    """A line for each break between two descriptions.

    A table must keep its keys, a list its entries and anything else its value, with two
    exceptions: a list under `requires` must not grow, and a signature must take every call that
    it took.
    """
    where = " > ".join(path)
    match released, current:
        case None, _:
            pass
        case dict(), dict():
            for key, value in released.items():
                if key in current:
                    yield from breaks(value, current[key], (*path, key))
                else:
                    yield f"{where}: {key} is gone"
            for entry in current.get("requires", []):
                if entry not in released.get("requires", []):
                    yield f"{where}: {entry} is now required"
        case list(), list():
            if path[-1] != "requires":
                yield from (
                    f"{where}: {entry} is gone" for entry in released if entry not in current
                )
        case str(), str() if released.startswith("(") and current.startswith("("):
            yield from (f"{where}: {problem}" for problem in _signature_breaks(released, current))
        case _ if released != current:
            yield f"{where}: {released} became {current}"


def _signature_breaks(released, current):
    old, new = _parameters(released), _parameters(current)
    for place, (name, was) in enumerate(old.items()):
        if not (now := new.get(name)):
            yield f"{name} is gone"
        elif now.kind not in (was.kind, *_WIDER_KINDS.get(was.kind, ())):
            yield f"{name} became {now.kind.description}"
        elif was.kind < _Parameter.KEYWORD_ONLY and list(new).index(name) != place:
            yield f"{name} has moved"
        elif was.default is not was.empty and now.default != was.default:
            yield f"{name} lost its default, {was.default!r}"
    for name, now in new.items():
        if name not in old and now.default is now.empty and now.kind not in _VARIADIC:
            yield f"{name} is now required"


_WIDER_KINDS = dict.fromkeys(
    (_Parameter.POSITIONAL_ONLY, _Parameter.KEYWORD_ONLY), (_Parameter.POSITIONAL_OR_KEYWORD,)
)
_VARIADIC = (_Parameter.VAR_POSITIONAL, _Parameter.VAR_KEYWORD)


def _parameters(signature):
    return inspect.signature(eval(f"lambda {signature[1:-1]}: None")).parameters


def proto_breaks(released, current, config):
    """The same for two folders of .proto files, by the rules in buf's `config`."""
    command = [_BUF, "breaking", current, "--against", released, "--config", config]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode in (0, 100), done.stderr  # 100 stands for findings.
    return done.stdout.splitlines()
