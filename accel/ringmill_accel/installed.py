"""Where the build put the files that are not Python."""

from pathlib import Path

from ringmill_accel import _native

_ROOT = Path(_native.__file__).parent

SCHEMES = _ROOT / "schemes"
"""One library of schemes for each instruction set."""
MODELS = _ROOT / "models"
"""One library for each core's default design. Absent from a build with `RTL=0`."""
MODEL_HOST = _ROOT / "ringmill-model-host"
"""The program that holds a model in a process of its own."""
RTL = _ROOT / "sources" / "rtl"
MANUAL = _ROOT / "sources" / "docs"
NATIVE = _ROOT / "sources" / "native"
"""The harness's sources that go into a model's library."""
