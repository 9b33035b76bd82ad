"""What it takes for a file to appear whole, and to stay through a power cut."""

import errno
import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ringmill.errors import UnavailableError

_WAIT_SECONDS = 60
_RETRY_SECONDS = 0.02


def publish(draft: Path, path: Path) -> None:
    with _opened(draft) as file:
        os.fsync(file)
    draft.replace(path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    with _opened(folder) as descriptor:
        os.fsync(descriptor)


def make_folder(folder: Path) -> None:
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for each in missing:
        sync_folder(each.parent)


def require_writable(folder: Path) -> None:
    """Raises as making the folder, and a file in it, would."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        problem = errno.EACCES if nearest.is_dir() else errno.ENOTDIR
        raise OSError(problem, os.strerror(problem))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Held from seeing that a store's name is free until the store has it."""
    deadline = time.monotonic() + _WAIT_SECONDS
    with _opened(folder) as descriptor:
        while not _try_lock(descriptor):
            if time.monotonic() > deadline:
                raise UnavailableError(f"another process has locked {folder} for {_WAIT_SECONDS} s")
            time.sleep(_RETRY_SECONDS)
        yield


def journals(database: Path) -> list[Path]:
    """The files that SQLite would play into whichever database it found under this name."""
    return [database.with_name(database.name + suffix) for suffix in ("-journal", "-wal")]


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
