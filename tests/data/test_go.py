"""Messages in both directions with Go's crypto/hpke."""

import base64
import json
import subprocess
from itertools import product
from pathlib import Path
from random import Random

import pytest

from tests.support.peers import AEADS, KDFS

pytestmark = [pytest.mark.deploy, pytest.mark.xdist_group("examples")]

PEER = Path(__file__).with_name("go_peer") / "main.go"
KEMS = {
    "ML-KEM-768": (0x41, 64),
    "ML-KEM-1024": (0x42, 64),
    "MLKEM768-P256": (0x50, 32),
    "MLKEM1024-P384": (0x51, 32),
    "X-Wing": (0x647A, 32),
}
SUITES = list(product(enumerate(KDFS, 1), enumerate(AEADS, 1)))


def ask_go(requests):
    lines = (
        json.dumps(one, default=lambda data: base64.b64encode(data).decode()) for one in requests
    )
    printed = subprocess.check_output(["go", "run", PEER], input="\n".join(lines), text=True)
    replies = map(json.loads, printed.splitlines())
    return [{name: base64.b64decode(value) for name, value in reply.items()} for reply in replies]


@pytest.mark.parametrize("kem", KEMS)
def test_go_opens_ours_and_we_open_gos(client, key_names, kem):
    kem_id, seed_size = KEMS[kem]
    seed = Random(kem).randbytes(seed_size)
    key = client.import_key(next(key_names), kem, private_key=seed).name
    ours = client.encrypt(key, b"text", b"id").ciphertext
    shared = {"kem": kem_id, "seed": seed, "info": b"id", "message": ours[9:]}

    usual, *others = ask_go(
        [shared | {"kdf": 1, "aead": 2}]
        + [shared | {"kdf": kdf, "aead": aead, "aad": b"aad"} for (kdf, _), (aead, _) in SUITES]
    )
    assert usual["Plaintext"] == b"text"
    assert client.decrypt(key, ours[:9] + usual["Message"], b"id").plaintext == b"text"
    for reply, ((_, kdf), (_, aead)) in zip(others, SUITES, strict=True):
        opened = client.hpke_open(key, 1, kdf, aead, reply["Message"], b"id", b"aad")
        assert opened.plaintext == b"text"
