"""Compiles one core for the wheel: `build_model.py MANIFEST WORK_FOLDER LIBRARY`."""

import sys
import types
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ACCEL = ROOT / "accel"


def main() -> None:
    # The package's `__init__` imports the native module, which is still being built.
    package = types.ModuleType("ringmill_accel")
    package.__path__ = [str(ACCEL / "ringmill_accel")]
    sys.modules[package.__name__] = package
    sys.path.insert(0, str(ROOT / "common"))

    from ringmill_accel.errors import RingmillError
    from ringmill_accel.simulation.compiler import compile_model
    from ringmill_accel.simulation.manifest import read_manifest

    manifest, work, library = map(Path, sys.argv[1:])
    try:
        compile_model(read_manifest(manifest, ships=True), ACCEL / "native", work, library)
    except RingmillError as error:
        sys.exit(error.message)


if __name__ == "__main__":
    main()
