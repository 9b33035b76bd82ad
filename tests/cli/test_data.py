"""`ringmill encrypt`, `decrypt` and `rewrap`, and the commands on versions."""

import base64
import stat
from pathlib import Path

import pytest

from tests.support.peers import PeerKey

RECORD = bytes(range(256)) + b"\r\n"


@pytest.fixture
def key(ringmill, key_names):
    return ringmill.json(f"keys create {next(key_names)} -a X-Wing")["name"]


def test_files_go_round(ringmill, key):
    Path("record").write_bytes(RECORD)
    Path("context").write_bytes("café".encode())
    assert ringmill.json(f"encrypt --key {key} --context café record -o one")["key_version"] == 1
    ringmill(f"keys rotate {key}")
    assert ringmill.json(f"rewrap --key {key} --context café one -o two")["key_version"] == 2
    ringmill(f"decrypt --key {key} --context-file context two -o opened")
    assert Path("opened").read_bytes() == RECORD
    assert stat.S_IMODE(Path("opened").stat().st_mode) == 0o600

    ringmill(f"rewrap --key {key} --context café one -o one --force")
    assert Path("one").read_bytes()[:9] == Path("two").read_bytes()[:9]


@pytest.mark.parametrize("record", [RECORD, b"", b"abcd"])
def test_pipes_carry_exact_bytes(ringmill, key, record):
    sealed = ringmill(f"encrypt --key {key}", stdin=record).stdout_bytes
    assert len(sealed) == len(record) + 1145
    moved = ringmill(f"rewrap --key {key} -", stdin=sealed).stdout_bytes
    assert ringmill(f"decrypt --key {key} --out -", stdin=moved).stdout_bytes == record


def test_a_ciphertext_as_people_save_it(ringmill, key):
    text = ringmill(f"encrypt --key {key} --base64", stdin=RECORD).stdout
    raw = base64.b64decode(text.strip(), validate=True)
    wrapped = base64.encodebytes(raw).decode().replace("\n", "\r\n")
    for saved in (text, wrapped, wrapped.encode("utf-16"), raw.hex().upper()):
        assert ringmill(f"decrypt --key {key}", stdin=saved).stdout_bytes == RECORD
    assert base64.b64decode(ringmill(f"rewrap --key {key}", stdin=text).stdout)[:9] == raw[:9]


@pytest.mark.parametrize(
    ("kem", "form"),
    [
        ("ML-KEM-768", ""),
        ("ML-KEM-1024", "--raw"),
        ("X-Wing", "--pem"),
        ("X-Wing", "--age"),
        ("X-Wing", ""),
        ("MLKEM1024-P384", ""),
    ],
)
def test_a_public_key_needs_no_server(ringmill, key_names, kem, form):
    peer, name = PeerKey(kem), next(key_names)
    Path("seed").write_bytes(peer.seed)
    ringmill(f"keys import {name} seed -a {kem}")
    ringmill(f"keys export {name} -o public {form}")
    offline = "encrypt --public-key public --context id --target nowhere.invalid:1"
    sealed = ringmill(offline, stdin=RECORD).stdout_bytes
    assert peer.open(sealed[9:], b"id") == RECORD
    assert ringmill(f"decrypt --key {name} --context id", stdin=sealed).stdout_bytes == RECORD


def test_a_refusal_names_its_cause_and_writes_nothing(ringmill, key):
    Path("record").write_bytes(RECORD)
    Path("large").write_bytes(bytes(2**20 + 1))
    Path("file.age").write_text("age-encryption.org/v1\n")
    ringmill(f"encrypt --key {key} record -o sealed")
    ringmill("keygen -a Saber -o saber")
    for command, words, status in (
        (f"decrypt --key {key} --context wrong sealed", "does not open", 1),
        (f"decrypt --key {key} file.age", "age --decrypt", 1),
        (f"encrypt --key {key} large", "with age", 1),
        ("encrypt --public-key saber.pub -a Saber record", "HPKE has no id", 1),
        ("encrypt record", "either --key or --public-key", 2),
        ("encrypt --public-key saber.pub -e xnet record", "--engine goes only", 2),
        (f"encrypt --key {key} --context a --context-file record record", "not both", 2),
    ):
        assert words in ringmill.error(f"{command} -o out", status=status)
        assert not Path("out").exists()
    assert "--force" in ringmill.error(f"decrypt --key {key} sealed -o record")


def test_one_version_is_exported_and_retired(ringmill, key):
    first = ringmill.json(f"keys show {key}")
    ringmill(f"keys rotate {key}")
    ringmill(f"keys export {key} --version 1 -o first")
    assert Path("first").read_bytes() == base64.b64decode(first["public_key"])

    def states():
        return [version["state"] for version in ringmill.json(f"keys versions {key}")["versions"]]

    ringmill(f"keys disable {key} --version 1")
    assert states() == ["disabled", "enabled"]
    assert "will not decrypt" in ringmill(f"keys export {key} --version 1 -o again").stderr
    ringmill(f"keys restore {key} --version 1")
    assert "disable it" in ringmill.error(f"keys purge {key} --version 1")
    ringmill.error(f"keys disable {key} --version 0", status=2)
    ringmill(f"keys disable {key} --version 1")
    ringmill(f"keys purge {key} --version 1")
    assert states() == ["enabled"]


def test_decaps_checks_the_fingerprint_that_encaps_gave(ringmill, key):
    fingerprint = ringmill.json(f"encaps --key {key} -o sent")["fingerprint"]
    assert fingerprint in ringmill(f"keys versions {key}").stdout
    ringmill(f"keys rotate {key}")
    decaps = f"decaps --key {key} --fingerprint {fingerprint.upper()} sent.ct -o got"
    assert "has the fingerprint" in ringmill.error(f"{decaps} --key-version 2")
    ringmill(decaps)
    assert Path("got.secret").read_bytes() == Path("sent.secret").read_bytes()


@pytest.mark.parametrize(
    ("kem", "arguments", "form", "warns"),
    [
        ("ML-KEM-512", "-o key", "PEM", False),
        ("ML-KEM-512", "-o key.PEM --raw", "raw bytes", True),
        ("X-Wing", "-o key", "raw bytes", False),
        ("X-Wing", "-o key.pem", "PEM", False),
        ("X-Wing", "-o key.pem --age", "an age recipient", True),
        ("Saber", "-o key.pem", "raw bytes", True),
    ],
)
def test_an_export_says_what_it_wrote(ringmill, key_names, kem, arguments, form, warns):
    name = next(key_names)
    ringmill(f"keys create {name} -a {kem}")
    done, file = ringmill(f"keys export {name} {arguments}"), Path(arguments.split()[1])
    assert f"Wrote the public key as {form} to {file}" in done.stdout
    assert ("is not PEM" in done.stderr) == warns
    assert file.read_bytes().startswith(b"-----BEGIN PUBLIC KEY") == (form == "PEM")
