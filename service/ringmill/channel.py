"""How a client reaches a server: its channel, the token that its calls carry, their failures."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc

from ringmill import credentials
from ringmill.api.messages import wrong_type
from ringmill.errors import (
    FIELD_TRAILER,
    REASON_TRAILER,
    RETRY_TRAILER,
    ArgumentError,
    OverloadedError,
    error_from_status,
)
from ringmill_common.errors import InvalidArgumentError, RingmillError

CHANNEL_OPTIONS = (
    # A full batch of key pairs is larger than gRPC's default of 4 MiB.
    ("grpc.max_receive_message_length", -1),
    # Keys must not pass through whichever web proxy the environment happens to name.
    ("grpc.enable_http_proxy", 0),
    # A call to a server that has frozen ends, even with no timeout. Many refuse quicker pings.
    ("grpc.keepalive_time_ms", 305_000),
    ("grpc.http2.max_pings_without_data", 0),
)


@dataclass(frozen=True)
class Tls:
    """PEM files. `ca` vouches for the server, in place of the public authorities.

    `cert` is the client's own, for mutual TLS. Its `key` may be in the same file.
    """

    ca: Path | str | None = None
    cert: Path | str | None = None
    key: Path | str | None = None


def channel_credentials(tls: Tls) -> grpc.ChannelCredentials:
    try:
        ca, cert, key = _path(tls.ca, "ca"), _path(tls.cert, "cert"), _path(tls.key, "key")
    except AttributeError:
        cure = "give Tls() for the public authorities, Tls(ca=FILE) for your own, or None"
        raise wrong_type("tls", "a ringmill.Tls", tls, cure) from None
    if key and not cert:
        raise InvalidArgumentError("a client's key needs its certificate too")
    roots = credentials.read_certificates(ca) if ca else None
    identity = credentials.read_identity(cert, key or cert) if cert else ()
    return grpc.ssl_channel_credentials(roots, *identity)


def _path(file: Path | str | None, name: str) -> Path | None:
    if not file:
        return None
    cure = "save the PEM in a file, and give its path"
    if not isinstance(file, str | os.PathLike):
        raise wrong_type(f"tls.{name}", "a path", file, cure)
    if "-----BEGIN" in str(file):  # "Cannot read" would quote it, and it may be a private key.
        raise ArgumentError(f"tls.{name} must be a path, not PEM text; {cure}", f"tls.{name}")
    return Path(file)


def token_metadata(token: str | None) -> tuple[tuple[str, str], ...]:
    """None takes the environment's token, and an empty one sends none."""
    if token is None:
        token = os.environ.get(credentials.TOKEN_VARIABLE)
        if not token and (path := os.environ.get(credentials.TOKEN_FILE_VARIABLE)):
            token = credentials.read_token(Path(path))
    if not token:
        return ()
    if not isinstance(token, str):
        raise wrong_type("token", "a str", token, "give the token's text")
    return (("authorization", f"Bearer {credentials.clean_token(token, 'the token')}"),)


def translate_failure(failure: Any, target: str) -> RingmillError:
    trailers = dict(failure.trailing_metadata() or ())
    message = failure.details()
    # Whatever the server itself refuses has the trailer, if only an empty one.
    if failure.code() is grpc.StatusCode.UNAVAILABLE and FIELD_TRAILER not in trailers:
        message = (
            f"no Ringmill server answers gRPC at {target}; "
            "start one with `ringmill serve`, or name another target; if one is there, "
            f"check that both sides agree on TLS and its certificates ({message})"
        )
    field, reason = trailers.get(FIELD_TRAILER, ""), trailers.get(REASON_TRAILER, "")
    error = error_from_status(failure.code().name, message, field, reason)
    if isinstance(error, OverloadedError):
        error.retry_after = int(trailers.get(RETRY_TRAILER, 1000)) / 1000
    return error
