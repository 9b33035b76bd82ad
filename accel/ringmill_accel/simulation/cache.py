"""Models that are built on demand, and kept in the user's cache folder."""

import fcntl
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from ringmill_accel import installed
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.simulation import compiler, verilator
from ringmill_accel.simulation.compiler import Progress
from ringmill_accel.simulation.manifest import Manifest
from ringmill_common.files import home_expanded

_VARIABLE = "RINGMILL_CACHE_DIR"


def cache_folder() -> Path:
    chosen = os.environ.get(_VARIABLE)
    return home_expanded(chosen).absolute() if chosen else platformdirs.user_cache_path("ringmill")


@contextmanager
def scratch_cache() -> Iterator[None]:
    """Meanwhile this process finds the cache's models, but what it builds is thrown away."""
    models, chosen = cache_folder() / "models", os.environ.get(_VARIABLE, "")
    with tempfile.TemporaryDirectory(prefix="ringmill-") as scratch:
        Path(scratch, "models").mkdir()
        for model in models.glob("*.so"):
            Path(scratch, "models", model.name).symlink_to(model)
        os.environ[_VARIABLE] = scratch
        try:
            yield
        finally:
            os.environ[_VARIABLE] = chosen


def design_digest(manifest: Manifest, other_sources: Iterable[Path] = ()) -> str:
    """Changes with anything that goes into a build, the tools included. Paths are not in it."""
    files = (*manifest.sources, *verilator.included_files(manifest), *other_sources)
    inputs = (
        compiler.tool_versions(),
        manifest.top,
        sorted(manifest.parameters.items()),
        manifest.macros,
        bool(manifest.wiring),
        [source.read_bytes() for source in files],
    )
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:24]


def build_once(
    target: Path, build: Callable[[Path], Path], progress: Progress = compiler.silent
) -> Path:
    """Unless `target` exists, moves there the file that `build` makes in a temporary folder.

    Processes that want the same target take turns, so only the first builds it. The lock goes
    with its process, and the move is atomic, so a build that is killed leaves no half a target.
    """
    if target.exists():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.with_suffix(".lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                progress("waiting for another process to build it")
                fcntl.flock(lock, fcntl.LOCK_EX)
            if not target.exists():
                # Not beside the target: Verilator's makefile refuses a path with a space in it.
                with tempfile.TemporaryDirectory(prefix="ringmill-") as work:
                    draft = shutil.copy(build(Path(work)), target.with_suffix(".draft"))
                Path(draft).replace(target)
    except OSError as error:
        raise EngineFaultError(
            f"cannot build in {target.parent}: {error.strerror}; "
            "RINGMILL_CACHE_DIR names another folder"
        ) from None
    return target


def model_path(manifest: Manifest, *, traced: bool = False) -> Path:
    """Where the design's library is, or will be once it is built."""
    harness = [*sorted(installed.NATIVE.rglob("*.?pp")), Path(compiler.__file__)]
    if manifest.path:
        harness.append(Path(verilator.__file__))
    name = f"{manifest.top}-{design_digest(manifest, harness)}{'-traced' if traced else ''}.so"
    return cache_folder() / "models" / name


def cached_model(manifest: Manifest, progress: Progress, *, traced: bool = False) -> Path:
    """The design's library, built first if it has to be. A traced one can write waveforms."""

    def report(stage: str) -> None:
        progress(f"{manifest.name}: {stage}")

    def build(work: Path) -> Path:
        start, library = time.monotonic(), work / "model.so"
        compiler.compile_model(manifest, installed.NATIVE, work, library, report, traced=traced)
        if model_path(manifest, traced=traced) != target:
            raise EngineFaultError(f"{manifest.name} was edited while it was built; try again")
        report(f"built in {time.monotonic() - start:.0f} s")
        return library

    target = model_path(manifest, traced=traced)
    return build_once(target, build, report)
