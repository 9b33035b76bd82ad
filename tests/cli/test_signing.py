"""`ringmill sign`, `ecdh` and `point-multiply`, and raw integers, beside OpenSSL's commands."""

from pathlib import Path

import pytest

from tests.support.signatures import openssl

pytestmark = pytest.mark.usefixtures("ringmill")


def make_key(name, command="ecparam -name prime256v1 -genkey"):
    openssl(f"{command} -out {name}.key")
    openssl(f"pkey -in {name}.key -pubout -out {name}.pem")


@pytest.mark.parametrize(
    "form", ["pkey", "pkey -outform DER", "pkcs8 -topk8 -nocrypt -outform DER"]
)
@pytest.mark.parametrize("command", ["genrsa", "ecparam -name secp384r1 -genkey"])
def test_import_and_export(ringmill, key_names, command, form):
    make_key("own", command)
    openssl(f"{form} -in own.key -out file")
    name = next(key_names)
    ringmill(f"keys import {name} file")
    ringmill(f"keys export {name} --out exported")
    assert Path("exported").read_text() == Path("own.pem").read_text()
    assert "name that algorithm" in ringmill.error("keys import other file -a P-256")
    assert "needs a KEM's key" in ringmill.error(f"encaps --key {name} --out sent")


def test_sign_gives_openssls_bytes_from_a_file_a_pipe_or_a_digest(ringmill, key_names):
    make_key("own", "genrsa")
    ringmill(f"keys import {(name := next(key_names))} own.key")
    Path("large").write_bytes(message := bytes(20 << 20))  # more than a request may hold
    expected = openssl("dgst -sha384 -sign own.key large")
    openssl("dgst -sha384 -binary -out digest large")
    sign = f"sign --key {name} --scheme rsa-pkcs1 --hash SHA-384"
    assert ringmill(sign, "large").stdout_bytes == expected
    assert ringmill(sign, stdin=message).stdout_bytes == expected
    assert ringmill(sign, "--digest", "digest").stdout_bytes == expected
    for listing in ("dgst -sha384 -out listed large", "dgst -sha384 -r -out listed large"):
        openssl(listing)
        assert ringmill(sign, "--digest", "listed").stdout_bytes == expected
    openssl("dgst -sha3-384 -out listed large")
    assert "must have 48 bytes" in ringmill.error(sign, "--digest", "listed")
    assert ringmill.json(f"sign --key {name} large --out signature")["scheme"] == "rsa-pss"
    assert "not both" in ringmill.error(f"{sign} large --digest digest", status=2)
    assert "must have 32 bytes" in ringmill.error(f"sign --key {name} --digest digest")


def test_ecdh_reads_a_peer_in_every_form(ringmill, key_names):
    make_key("own")
    make_key("peer")
    ringmill(f"keys import {(name := next(key_names))} own.key")
    expected = openssl("pkeyutl -derive -inkey peer.key -peerkey own.pem")
    compressed = openssl("ec -in peer.key -pubout -conv_form compressed -outform DER")
    certificate = openssl("req -x509 -key peer.key -subj /CN=peer")
    bare, command = compressed[-33:], f"ecdh file --key {name} --key-version 1 -o secret --force"
    for content in (
        Path("peer.pem").read_bytes(),
        certificate,
        compressed,
        bare,
        bare.hex().encode(),
    ):
        Path("file").write_bytes(content)
        assert expected.hex() not in ringmill(command).output
        assert Path("secret").read_bytes() == expected
    assert Path("secret").stat().st_mode & 0o777 == 0o600

    make_key("other", "ecparam -name secp256k1 -genkey")
    Path("file").write_bytes(openssl("ec -in other.key -pubout -conv_form compressed"))
    assert "not on the curve" in ringmill.error(command)


def test_point_multiply(ringmill):
    make_key("peer")
    command = "point-multiply --curve p256 --scalar"
    ringmill(f"{command} 6 --generator --out six --raw")
    ringmill(f"{command} 2 --generator --out two")
    two = ringmill.json(f"{command} 2 --generator")
    six = ringmill.json(f"{command} 3 --x {two['x']} --y {two['y']}")
    assert Path("six").read_bytes().hex() == f"04{six['x'][2:]}{six['y'][2:]}"
    assert ringmill.json(f"{command} 3 --point two")["y"] == six["y"]
    ringmill(f"{command} 1 --point peer.pem --out same --raw")
    assert Path("same").read_bytes() == openssl("pkey -pubin -in peer.pem -outform DER")[-65:]
    assert ringmill.json(f"{command} 0 --generator")["infinity"]
    for options in ("", "--x 1", "--generator --point six"):
        assert "give either" in ringmill.error(f"{command} 1 {options}", status=2)


def test_modexp_reads_and_writes_openssls_raw_bytes(ringmill):
    make_key("own", "genrsa")
    block = b"\0\0" + b"12" * 127
    Path("sealed").write_bytes(
        openssl("pkeyutl -encrypt -inkey own.key -pkeyopt rsa_padding_mode:none", stdin=block)
    )
    ringmill("modexp --key own.key --base raw:sealed --out opened --raw")
    assert Path("opened").read_bytes() == block
    assert "write raw:FILE" in ringmill.error("modexp --key own.key --base @sealed")

    Path("digits").write_bytes(b"12\n")  # Raw means raw, whatever it looks like.
    assert ringmill.json("modexp --base RAW:digits --exponent 1 --modulus 0xffffff")["result"] == (
        "0x31320a"
    )
    Path("empty").touch()
    assert "is empty" in ringmill.error("modexp --key own.key --base raw:empty")
    assert "needs --out" in ringmill.error("modexp --key own.key --base 2 --raw", status=2)
