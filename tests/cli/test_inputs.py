"""Keys, ciphertexts and integers, as people save and type them."""

import base64
import textwrap
from decimal import Decimal
from pathlib import Path

import pytest

from ringmill.cli.files.key_files import read_kem_key
from ringmill_accel import find_algorithm


def wrapped(text, line_end="\n"):
    return "".join(line + line_end for line in textwrap.wrap(text, 64))


def b64(value):
    return base64.b64encode(value).decode()


SAVED = {
    "raw": lambda value: value,
    "raw, LF": lambda value: value + b"\n",
    "raw, CRLF": lambda value: value + b"\r\n",
    "hex": lambda value: value.hex().encode(),
    "hex, upper case and 0X": lambda value: f"0x{value.hex()}\n".upper().encode(),
    "hex, spaced": lambda value: value.hex(" ").encode(),
    "hex, colons": lambda value: textwrap.indent(wrapped(value.hex(":")), "    ").encode(),
    "hex, wrapped CRLF": lambda value: wrapped(value.hex(), "\r\n").encode(),
    "base64": base64.b64encode,
    "base64, wrapped": base64.encodebytes,
    "base64, wrapped CRLF": lambda value: wrapped(b64(value), "\r\n").encode(),
    "base64, URL-safe": lambda value: base64.urlsafe_b64encode(value).rstrip(b"="),
    "base64, byte order mark": lambda value: b64(value).encode("utf-8-sig"),
    "base64, PowerShell": lambda value: f"\ufeff{b64(value)}\r\n".encode("utf-16-le"),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_secret(ringmill, exchange, form):
    keys, sent = exchange
    files = {"pub": keys.public_key, "key": keys.private_key, "seed": keys.seed}
    for name, value in {**files, "ct": sent.ciphertext}.items():
        Path(name).write_bytes(SAVED[form](value))

    for private in ("key", "seed"):
        ringmill(f"decaps {private} ct -o {private}")
        assert Path(f"{private}.secret").read_bytes() == sent.shared_secret
    ringmill("encaps pub -o bob")
    ringmill("decaps key bob.ct -o alice")
    assert Path("alice.secret").read_bytes() == Path("bob.secret").read_bytes()


@pytest.mark.parametrize("start", [b"\xff\xfe", b"\xef\xbb\xbf", b" \n"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("surplus", [b"", b"\n"])
def test_raw_bytes_may_start_and_end_like_text(tmp_path, start, end, surplus):
    seed = start + bytes(range(128, 192 - len(start) - len(end))) + end
    (tmp_path / "seed").write_bytes(seed + surplus)
    kem = find_algorithm("ML-KEM-768")
    assert read_kem_key(tmp_path / "seed", "private_key", None, [kem]) == (kem, seed)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda key: key[:-1], "read as raw bytes: private_key must have 2400 bytes"),
        (lambda key: key.hex()[:-2].encode(), "read as hex: private_key must have 2400 bytes"),
        (lambda key: key.hex()[:-1].encode(), "odd number of hex digits; is it cut short?"),
        (lambda key: base64.b64encode(key)[:-3], "not valid base64; is it cut short?"),
        (lambda key: b"", "but has 0"),
        (lambda key: b"-----BEGIN PRIVATE KEY-----\n" + base64.encodebytes(key), "is PEM"),
        (lambda key: bytes(2**20 + 1), "over 1 MiB"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(ringmill, exchange, damage, message):
    keys, sent = exchange
    Path("alice.key").write_bytes(damage(keys.private_key))
    Path("bob.ct").write_bytes(sent.ciphertext)
    error = ringmill.error("decaps alice.key bob.ct -o alice")
    assert error.startswith(("Error: alice.key", "Error: cannot read alice.key"))
    assert message in error
    assert len(error) < 200, "it must not quote the key"
    assert not Path("alice.secret").exists()


def test_a_key_of_another_algorithm(ringmill):
    ringmill("keygen -o alice -a ML-KEM-512")
    error = ringmill.error("encaps alice.pub -o bob")
    assert "1184 bytes for ML-KEM-768, but has 800; check the file and --algorithm" in error


@pytest.mark.parametrize("name", ["gone", "~nobody-of-this-name/gone"])
def test_a_missing_file(ringmill, name):
    message = f"cannot read {name}: No such file or directory"
    assert message in ringmill.error(f"encaps {name} -o bob")
    assert message in ringmill.error(f"modexp --base @{name} --exponent 1 --modulus 5")


NUMBER = 3**10_000  # 15,850 bits, and more decimal digits than `int` converts by default
OCTETS = NUMBER.to_bytes(2000)
WRITTEN = {
    "decimal": f"{Decimal(NUMBER)}\r\n",
    "bc": "\\\n".join(textwrap.wrap(str(Decimal(NUMBER)), 68)),
    "hex": f" {NUMBER:#X}\n",
    "hex, wrapped CRLF": wrapped(hex(NUMBER), "\r\n"),
    "OpenSSL": textwrap.indent("\n".join(textwrap.wrap(OCTETS.hex(":"), 45)), "    "),
}


@pytest.mark.parametrize("form", WRITTEN)
def test_every_form_gives_the_same_integer(ringmill, form):
    Path("base").write_text(WRITTEN[form])
    for base in (WRITTEN[form], "@base"):
        reply = ringmill.json(f"modexp --exponent 5 --modulus {2**127 - 1} --base", base)
        assert int(reply["result"], 16) == pow(NUMBER, 5, 2**127 - 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("c3ab", "is not in a form that shows its base"),
        ("010001", "is not in a form that shows its base"),
        ("1.5", "is not in a form that shows its base"),
        ("123\n456", "could be one number or several"),
        ("", "is empty"),
        ("-5", "must not be negative"),
        ("-0x5", "must not be negative"),
        pytest.param(hex(2**16384), "has 16385 bits; the limit is 16384", id="hex, too long"),
        pytest.param("9" * 10_001, "has 10001 digits; the limit is 16384 bits", id="too long"),
    ],
)
def test_a_bad_integer(ringmill, text, message):
    assert f"exponent {message}" in ringmill.error("modexp --base 2 --modulus 5 --exponent", text)
