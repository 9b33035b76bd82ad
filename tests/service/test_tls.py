"""TLS and mutual TLS on both ports, and certificates that change under a running server."""

import ssl

import httpx
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from ringmill import Client, InvalidArgumentError, Tls, UnauthenticatedError, UnavailableError
from ringmill.server.access.authenticator import check_access
from ringmill.server.settings import load_settings
from tests.support.access import (
    admin_status,
    command_line,
    events,
    let_files_be_noticed,
    request,
    save,
)
from tests.support.certificates import Authority, client_context
from tests.support.servers import software_server


def ports_reached(server, tls, token=""):
    reached = set()
    try:
        request(server, "/v1/engines", token=token, verify=client_context(tls)).raise_for_status()
        reached.add("rest")
    except (httpx.TransportError, ssl.SSLError):
        pass
    try:
        with Client(server.target, tls=tls, token=token, timeout=20) as client:
            client.engines()
        reached.add("grpc")
    except UnavailableError:
        pass
    return reached


BOTH = {"rest", "grpc"}


def test_tls_with_a_token(tmp_path):
    ours, other = Authority(tmp_path, "ours"), Authority(tmp_path, "other")
    certificate, key = ours.issue("server", rsa.generate_private_key(65537, 2048))
    # One file, as Windows would save it.
    both = tmp_path / "both.pem"
    both.write_text(key.read_text() + certificate.read_text(), "utf-8-sig", newline="\r\n")
    with software_server("--tls-cert", both, env={"RINGMILL_TOKEN": "secret"}) as server:
        assert server.url.startswith("https://")
        assert ports_reached(server, Tls(ours.path), "secret") == BOTH
        assert ports_reached(server, Tls(other.path), "secret") == set()
        with (
            Client(server.target, tls=Tls(ours.path), token="") as client,
            pytest.raises(UnauthenticatedError),
        ):
            client.engines()
        assert "agree on TLS" in command_line(server, "engines").stderr
        with pytest.raises(httpx.TransportError):
            httpx.get(server.url.replace("https", "http") + "/healthz", trust_env=False)


def test_mutual_tls_and_its_renewal(tmp_path):
    old, new = Authority(tmp_path, "old"), Authority(tmp_path, "new")
    certificate, key = old.issue("server")
    alice, bob = old.issue("alice"), new.issue("bob", ec.generate_private_key(ec.SECP384R1()))
    clients = tmp_path / "clients.pem"
    clients.write_text(old.path.read_text())
    flags = ("--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", clients)
    with software_server(*flags, "--admin-port", 0) as server:
        assert ports_reached(server, Tls(old.path, *alice)) == BOTH
        assert ports_reached(server, Tls(old.path, *bob)) == set()
        assert ports_reached(server, Tls(old.path)) == set()
        assert admin_status(server, "/readyz") == 200

        mine = ("--tls-ca", old.path, "--client-cert", alice[0], "--client-key", alice[1])
        assert command_line(server, "engines", *mine).exit_code == 0
        as_alice = client_context(Tls(old.path, *alice))
        page = {"Origin": "https://page.example"}
        assert request(server, "/v1/engines", headers=page, verify=as_alice).status_code == 403

        # Halfway through a renewal, the certificate and the key do not match.
        next_certificate, next_key = new.issue("renewed")
        next_certificate.replace(certificate)
        let_files_be_noticed()
        assert ports_reached(server, Tls(old.path, *alice)) == BOTH
        assert "is not that of" in events(server, "reload_failed", 1)[0]["reason"]

        next_key.replace(key)
        save(clients, new.path.read_text())
        let_files_be_noticed()
        assert ports_reached(server, Tls(new.path, *bob)) == BOTH
        assert ports_reached(server, Tls(new.path, *alice)) == set()
        assert ports_reached(server, Tls(old.path, *bob)) == set()


def test_bad_files_stop_start_up(tmp_path):
    authority = Authority(tmp_path, "authority")
    certificate, key = authority.issue("server")
    locked = tmp_path / "locked.key"
    locked.write_bytes(
        ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.BestAvailableEncryption(b"password"),
        )
    )
    parts = rsa.generate_private_key(65537, 2048).private_numbers()
    wrong = parts.p, parts.q, parts.d + 2, parts.dmp1, parts.dmq1, parts.iqmp, parts.public_numbers
    damaged = rsa.RSAPrivateNumbers(*wrong).private_key(unsafe_skip_rsa_key_validation=True)
    cases = {
        "is damaged": authority.issue("damaged", damaged),
        "is encrypted": (certificate, locked),
        "holds no private key": (certificate,),
        "holds no certificate": (key, certificate),
        r"server\.key holds no certificate": (certificate, key, key),
        "is not that of": (authority.path, key),
        "must be RSA": authority.issue("edwards", ed25519.Ed25519PrivateKey.generate()),
        "cannot read": (tmp_path / "missing.pem", key),
        "need --tls-cert": (None, None, authority.path),
    }
    for words, paths in cases.items():
        flags = dict(zip(("tls_cert", "tls_key", "tls_client_ca"), paths, strict=False))
        with pytest.raises(InvalidArgumentError, match=words):
            check_access(load_settings(None, flags), [])
