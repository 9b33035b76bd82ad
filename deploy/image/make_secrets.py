"""Makes whichever of a deployment's secrets a folder lacks: `make_secrets.py FOLDER`.

Each file can be read only by the user of the container that needs it. Giving files away takes
CAP_CHOWN; nothing here needs another capability, since no file is touched once it is given.
"""

import os
import secrets
import sys
from pathlib import Path

# The `user` of each service in the Compose files.
RINGMILL = 65534
GRAFANA = 472
POSTGRESQL = 999


def make_secrets(folder: Path) -> None:
    _create(folder / "token", _random(), RINGMILL)
    _create(folder / "master-key", _random(), RINGMILL)
    _create(folder / "grafana-password", _random(), GRAFANA)

    # Two users need this one. Root keeps the original, so that a later run can copy it again.
    original = folder / "postgresql-password.original"
    _create(original, _random(), os.geteuid())
    password = original.read_text().strip()
    _create(folder / "postgresql-password", password, POSTGRESQL)
    _create(folder / "pgpass", f"*:*:*:ringmill:{password}", RINGMILL)


def _random() -> str:
    return secrets.token_hex(32)


def _create(path: Path, secret: str, owner: int) -> None:
    """The file appears whole and on the disk, or not at all. One that exists is left alone."""
    if path.exists():
        print(f"Kept {path}")
        return
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o400), "w") as file:
        print(secret, file=file, flush=True)
        if os.geteuid() == 0:
            os.fchown(file.fileno(), owner, -1)
        os.fsync(file.fileno())
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)
    print(f"Made {path}")


if __name__ == "__main__":
    make_secrets(Path(sys.argv[1]))
