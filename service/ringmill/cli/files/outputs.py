"""Writes a command's files: all of them or none, and none over another unasked."""

import os
import secrets
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from ringmill_accel import InvalidArgumentError

_PUBLIC_FIELDS = frozenset({"public_key", "ciphertext", "signature", "identity", "plot"})


class OutputFiles:
    """Made before the request, so that a file that is in the way is noticed before the work."""

    def __init__(self, paths: Mapping[str, Path], force: bool, flag: str = "--out") -> None:
        self.paths = paths
        self._flag = flag
        self._force = force
        for path in paths.values():
            try:
                self._check(path)
            except OSError as error:
                raise InvalidArgumentError(f"cannot write {path}: {error.strerror}") from None

    @classmethod
    def with_stem(cls, stem: str, force: bool, **suffixes: str) -> Self:
        _refuse_dash(stem, "--out")
        name = stem.rpartition(os.sep)[2]
        if name in ("", os.curdir, os.pardir):
            example = f"{stem}{os.sep if name else ''}alice"
            raise InvalidArgumentError(f"--out needs a name for the files, such as {example}")
        return cls({field: Path(stem + suffix) for field, suffix in suffixes.items()}, force)

    def write(self, **contents: bytes) -> None:
        """Every file is complete, under a temporary name, before any takes its place."""
        try:
            with ExitStack() as undo:
                drafts = {}
                for field, path in self.paths.items():
                    drafts[path] = path.with_name(f".ringmill-{secrets.token_hex(8)}")
                    undo.callback(drafts[path].unlink, missing_ok=True)
                    _create(drafts[path], contents[field], private=field not in _PUBLIC_FIELDS)
                    if not self._force:
                        path.touch(0o600, exist_ok=False)  # It may have appeared since the check.
                        undo.callback(path.unlink)
                for path, draft in drafts.items():
                    draft.replace(path)
                undo.pop_all()
        except OSError as error:
            raise InvalidArgumentError(f"cannot write {path}: {error.strerror}") from None

    def _check(self, path: Path) -> None:
        _refuse_dash(str(path), self._flag)
        if not path.parent.is_dir():
            raise InvalidArgumentError(f"cannot write {path}: there is no folder {path.parent}")
        if path.exists() and not path.is_file():
            raise InvalidArgumentError(f"cannot write {path}: it is not a regular file")
        if os.path.lexists(path) and not self._force:
            raise InvalidArgumentError(
                f"{path} exists; choose another {self._flag}, or add --force"
            )


def _refuse_dash(name: str, flag: str) -> None:
    if name == "-":
        raise InvalidArgumentError(
            f"this command does not write to standard output; give {flag} a file's name"
        )


def _create(path: Path, content: bytes, private: bool) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(descriptor)
