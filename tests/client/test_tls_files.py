"""The client checks its TLS files with the standard library alone."""

import codecs
import os
from contextlib import ExitStack

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
)

from ringmill import Client, InvalidArgumentError, Tls
from tests.support.certificates import Authority
from tests.support.servers import software_server

LAYOUTS = {
    "plain": lambda pem: pem,
    "windows": lambda pem: codecs.BOM_UTF8 + pem.replace(b"\n", b"\r\n"),
    "annotated": lambda pem: "Bag Attributes: é\n".encode() + pem.rstrip(),
    "indented": lambda pem: b"  " + pem.replace(b"\n", b"\n  "),
    "one line": lambda pem: pem.replace(b"\n", b""),
}


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("tls"), "authority")


@pytest.fixture(scope="module")
def mutual(authority):
    certificate, key = authority.issue("server")
    flags = "--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", authority.path
    with software_server(*flags) as server:
        yield server


@pytest.mark.parametrize("layout", LAYOUTS)
def test_files_as_people_save_them(connect, mutual, authority, layout, tmp_path):
    paths = []
    for path in authority.path, *authority.issue("alice", rsa.generate_private_key(65537, 2048)):
        paths.append(tmp_path / path.name)
        paths[-1].write_bytes(LAYOUTS[layout](path.read_bytes()))
    assert connect(mutual.target, tls=Tls(*paths)).modexp(4, 13, 497).value == 445


def test_an_older_form_of_key_in_its_certificates_file(connect, mutual, authority):
    key = ec.generate_private_key(ec.SECP384R1())
    both, _ = authority.issue("both", key)
    pem = key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
    both.write_bytes(pem + both.read_bytes())
    assert connect(mutual.target, tls=Tls(authority.path, both)).modexp(4, 13, 497).value == 445


def test_a_key_from_a_pipe(mutual, authority):
    certificate, key = authority.issue("piped")
    with ExitStack() as stack:
        source, sink = os.pipe()
        stack.callback(os.close, source)
        os.write(sink, key.read_bytes())
        os.close(sink)
        tls = Tls(authority.path, certificate, f"/dev/fd/{source}")
        assert stack.enter_context(Client(mutual.target, tls=tls)).engines()


def test_a_bad_file_is_named_with_its_fault(authority, held, tmp_path):
    certificate, key = authority.issue("bob")
    other = rsa.generate_private_key(65537, 2048)

    def saved(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    def locked(name, form):
        return saved(name, other.private_bytes(Encoding.PEM, form, BestAvailableEncryption(b"x")))

    def cut(path):
        return saved(path.name, path.read_bytes()[:40] + path.read_bytes()[48:])

    cases = [
        ("new is encrypted", certificate, locked("new", PrivateFormat.PKCS8)),
        ("old is encrypted", certificate, locked("old", PrivateFormat.TraditionalOpenSSL)),
        ("bob.pem holds no private key", certificate, None),
        ("bob.key holds no private key", certificate, cut(key)),
        ("bob.key holds no certificate", key, key),
        ("bob.pem holds no certificate", cut(certificate), key),
        ("is not that of the first certificate", authority.path, key),
        ("is not that of the first certificate", certificate, authority.issue("rsa", other)[1]),
        ("must be RSA", *authority.issue("edwards", ed25519.Ed25519PrivateKey.generate())),
        ("must be RSA", *authority.issue("p521", ec.generate_private_key(ec.SECP521R1()))),
        ("cannot read .*missing", tmp_path / "missing", key),
        ("needs its certificate", None, key),
    ]
    for words, *identity in cases:
        with pytest.raises(InvalidArgumentError, match=words):
            Client(held[1], tls=Tls(authority.path, *identity))
