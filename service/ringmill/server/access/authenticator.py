"""Decides who a request is from. Both front ends ask before they act on it."""

import logging
import socket
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from ringmill import credentials
from ringmill.errors import UnauthenticatedError
from ringmill.server.access.caller import ANYONE, Caller
from ringmill.server.access.tls import ServerTls, subject_of
from ringmill.server.access.web_pages import WebPageGuard
from ringmill.server.addresses import is_loopback
from ringmill.server.roster import find_listed
from ringmill.server.settings import Settings, read_tokens
from ringmill.server.settings.access import TokenSettings
from ringmill.watched import Watched
from ringmill_accel import InvalidArgumentError, RingmillError

_OWNER = Caller("owner")
"""Whoever holds RINGMILL_TOKEN, or the token in --token-file."""

_log = logging.getLogger("ringmill")


class Authenticator:
    def __init__(self, settings: Settings, engine_names: Iterable[str]) -> None:
        engines = list(engine_names)
        # Each file is followed alone, so that a broken one holds back no revocation in the other.
        self._owner = Watched("token_file", [settings.token_file], partial(_load_owner, settings))
        self._callers = Watched(
            "tokens", [settings.config], partial(_load_callers, settings, engines, self._owner)
        )
        self._needs_token = settings.has_tokens
        self._web_pages = WebPageGuard(settings.allowed_host)
        self._mutual_tls = settings.tls_client_ca is not None
        self.watched: list[Watched[Any]] = [self._owner, self._callers]
        self.tls = None
        if certificate := settings.tls_cert:
            key = settings.tls_key or certificate
            self.tls = ServerTls(certificate, key, settings.tls_client_ca)
            self.watched.append(self.tls.loaded)

    def identify(self, authorization: str, certificate: bytes | None) -> Caller:
        """`certificate` is the client's, in DER, which TLS has already verified."""
        if not self._asks_for_token():
            return Caller(subject_of(certificate)) if certificate else ANYONE
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer" or not token:
            raise UnauthenticatedError(
                "this server needs a token: set RINGMILL_TOKEN for Ringmill's clients, "
                "or send the header `Authorization: Bearer TOKEN`"
            )
        # Only hashes are compared, so the time that it takes says nothing of a token.
        digest = credentials.hash_token(token.strip())
        if caller := self._callers.current().get(digest):
            return caller
        if digest == self._owner.current():
            return _OWNER
        raise UnauthenticatedError("the token is not one of this server's, or has been revoked")

    def refuse_web_pages(self, origin: str | None, host: str = "", local_address: str = "") -> None:
        """A page cannot know a token, but its browser may offer a certificate for it."""
        if self._asks_for_token():
            return
        if not self._mutual_tls:
            self._web_pages.require_host(host, local_address)
        if origin is not None:
            self._web_pages.require_origin(origin, host)

    def _asks_for_token(self) -> bool:
        # Revoking the last token must shut everyone out, not let everyone in.
        self._needs_token = self._needs_token or bool(self._callers.current())
        return self._needs_token


def check_access(settings: Settings, engine_names: Iterable[str]) -> None:
    """Stops start-up for a bad token or certificate, or for an open door to the network."""
    Authenticator(settings, engine_names)
    if _stays_on_loopback(settings.host):
        return
    if not (settings.has_tokens or settings.tls_client_ca or settings.insecure):
        raise InvalidArgumentError(
            f"{settings.host} is not loopback, and the server has no authentication: set "
            "RINGMILL_TOKEN, [[tokens]] or --tls-client-ca; or let anyone in, with --insecure"
        )
    if not settings.tls_cert:
        _log.warning("no_tls", extra={"fields": {"host": settings.host}})


def _stays_on_loopback(host: str) -> bool:
    try:
        return all(is_loopback(str(found[4][0])) for found in socket.getaddrinfo(host, None))
    except (socket.gaierror, UnicodeError):
        raise InvalidArgumentError(f"cannot find the address of {host!r}; check --host") from None


def _load_owner(settings: Settings) -> str | None:
    """The hash of the owner's token, if there is one."""
    if settings.token_file:
        return credentials.hash_token(credentials.read_token(settings.token_file))
    if settings.token is None:
        return None
    token = credentials.clean_token(settings.token.get_secret_value(), "RINGMILL_TOKEN")
    return credentials.hash_token(token)


def _load_callers(
    settings: Settings, engines: list[str], owner: Watched[str | None]
) -> dict[str, Caller]:
    """Those of `[[tokens]]`, by their token's hash."""
    callers: dict[str, Caller] = {}
    owners_hash = owner.refresh()
    for entry in read_tokens(settings.config) if settings.config else settings.tokens:
        twin = _OWNER if entry.sha256 == owners_hash else callers.get(entry.sha256)
        if twin:
            raise InvalidArgumentError(f"{twin.name} and {entry.name} have the same token")
        callers[entry.sha256] = _caller(entry, engines)
    return callers


def _caller(entry: TokenSettings, engines: list[str]) -> Caller:
    operations = None if entry.operations is None else frozenset(entry.operations)
    caller = Caller(entry.name, entry.role == "manage", tuple(entry.keys), operations=operations)
    if entry.engines is None:
        return caller
    try:
        allowed = frozenset(find_listed(name, engines) for name in entry.engines)
    except RingmillError as error:
        raise InvalidArgumentError(f"token {entry.name}: {error.message}") from None
    return replace(caller, engines=allowed)
