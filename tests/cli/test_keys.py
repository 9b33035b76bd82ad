import base64
import os
import pty
import subprocess
import uuid
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM1024PrivateKey
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from tests.support.servers import RINGMILL, environment


def secret(stem):
    return Path(f"{stem}.secret").read_bytes()


def test_a_stored_keys_life(ringmill):
    assert ringmill.json("keys create cli-life -a sntrup761")["version"] == 1
    assert ringmill.json("keys rotate cli-life --expected-version 1")["version"] == 2
    assert ringmill.json("encaps --key cli-life -o sent")["key_version"] == 2
    assert "key_version" in ringmill.error("decaps --key cli-life sent.ct -o got")
    ringmill("decaps --key cli-life --key-version 2 sent.ct -o got")
    assert secret("got") == secret("sent")

    assert "cli-life" in ringmill("keys list").stdout
    assert ringmill.json("keys reseal")["resealed"] == 0
    assert "disable it" in ringmill.error("keys purge cli-life")
    for command, state in (("delete", "disabled"), ("restore", "enabled"), ("delete", "disabled")):
        assert ringmill.json(f"keys {command} cli-life")["state"] == state
    ringmill("keys purge cli-life")
    assert "no key named" in ringmill.error("keys show cli-life")


@pytest.mark.parametrize(
    ("flags", "typed", "is_purged"),
    [([], b"\n", False), ([], b"\x04", False), ([], b"y\n", True), (["--yes"], b"n\n", True)],
)
def test_a_purge_asks_first_at_a_terminal(ringmill, server, flags, typed, is_purged):
    name = f"cli-{uuid.uuid4()}"
    ringmill(f"keys create {name}")
    ringmill(f"keys delete {name}")
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb"), os.fdopen(terminal, "rb"):
        os.write(keyboard, typed)
        command = [RINGMILL, "keys", "purge", name, "--target", server.target, *flags]
        ended = subprocess.run(
            command, stdin=terminal, capture_output=True, text=True, env=environment(), timeout=60
        )
    assert (f"Destroy every version of {name}" in ended.stdout) == (not flags)
    assert (ended.returncode == 0) == is_purged
    ringmill(f"keys show {name}", status=int(is_purged))


@pytest.mark.parametrize("encoding", [Encoding.PEM, Encoding.DER, Encoding.Raw])
def test_key_files_in_each_encoding(ringmill, encoding):
    key, raw = MLKEM1024PrivateKey.generate(), encoding is Encoding.Raw
    private = PrivateFormat.Raw if raw else PrivateFormat.PKCS8
    public = PublicFormat.Raw if raw else PublicFormat.SubjectPublicKeyInfo
    Path("private").write_bytes(key.private_bytes(encoding, private, NoEncryption()))
    Path("public").write_bytes(key.public_key().public_bytes(encoding, public))
    name, kem = f"cli-{uuid.uuid4()}", "-a ML-KEM-1024" if raw else ""

    ringmill(f"encaps public -o sent {kem}")
    ringmill(f"decaps private sent.ct -o got {kem}")
    assert secret("sent") == secret("got") == key.decapsulate(Path("sent.ct").read_bytes())

    ringmill(f"keys import {name} private {kem}")
    ringmill(f"keys export {name} -o exported")
    expected = key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    assert Path("exported").read_bytes() == expected
    assert "ML-KEM-1024 key" in ringmill.error("encaps exported -o other -a Kyber1024")


def test_a_bare_key_is_imported_from_a_pipe(ringmill, key_names, exchange):
    """As the shell's `<(...)` gives it. A pipe can be read only once."""
    keys, _ = exchange
    reading, writing = os.pipe()
    os.write(writing, keys.seed)
    os.close(writing)
    imported = ringmill.json(f"keys import {next(key_names)} /dev/fd/{reading}")
    os.close(reading)
    assert base64.b64decode(imported["public_key"]) == keys.public_key
