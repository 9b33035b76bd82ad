"""One certificate for both ports. Each new connection gets what the files hold by then."""

import ssl
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import grpc
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from ringmill import credentials
from ringmill.watched import Watched
from ringmill_accel import InvalidArgumentError

# What TLS 1.2 may use, on the HTTP port as on gRPC's. TLS 1.3 has nothing weaker.
_CIPHERS = "ECDHE+AESGCM:ECDHE+CHACHA20"


class _Loaded(NamedTuple):
    http: ssl.SSLContext
    rpc: grpc.ServerCertificateConfiguration
    expiry: float
    """When the first certificate of the chain expires, in seconds since 1970."""


class _CurrentContext(ssl.SSLContext):
    """An event loop keeps one context for good, so this one hands connections to the newest."""

    loaded: Watched[_Loaded]

    def wrap_bio(self, *arguments: Any, **options: Any) -> ssl.SSLObject:
        return self.loaded.current().http.wrap_bio(*arguments, **options)


class ServerTls:
    def __init__(self, certificate: Path, key: Path, client_ca: Path | None) -> None:
        paths = (certificate, key, client_ca)
        self.loaded = Watched("certificates", paths, partial(_load, *paths))
        self._mutual = client_ca is not None

    def http_context(self) -> ssl.SSLContext:
        context = _CurrentContext(ssl.PROTOCOL_TLS_SERVER)
        context.loaded = self.loaded
        return context

    def rpc_credentials(self) -> grpc.ServerCredentials:
        served = self.loaded.current()

        def changed() -> Any:
            nonlocal served
            previous, served = served, self.loaded.current()
            return None if served is previous else served.rpc

        return grpc.dynamic_ssl_server_credentials(served.rpc, changed, self._mutual)


@lru_cache(maxsize=256)
def subject_of(certificate: bytes) -> str:
    """The name under which a client's certificate, in DER, appears in the log."""
    parsed = x509.load_der_x509_certificate(certificate)
    return parsed.subject.rfc4514_string() or f"serial={parsed.serial_number:x}"


def _load(certificate: Path, key: Path, client_ca: Path | None) -> _Loaded:
    identity = credentials.read_identity(certificate, key)
    try:
        # Unlike `ssl`, this checks that the key's parts agree, as gRPC will.
        load_pem_private_key(identity.key, password=None)
    except (ValueError, UnsupportedAlgorithm):
        raise InvalidArgumentError(f"the private key in {key} is damaged") from None
    authorities = credentials.read_certificates(client_ca) if client_ca else None

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers(_CIPHERS)
    try:
        context.load_cert_chain(certificate, key, password="")
        if authorities:
            context.load_verify_locations(cadata=authorities.decode())
            context.verify_mode = ssl.CERT_REQUIRED
    except OSError as error:
        raise InvalidArgumentError(f"cannot serve TLS with {certificate}: {error}") from None
    chain = x509.load_pem_x509_certificates(identity.chain)
    expiry = min(each.not_valid_after_utc for each in chain).timestamp()
    return _Loaded(
        context, grpc.ssl_server_certificate_configuration([identity], authorities), expiry
    )
