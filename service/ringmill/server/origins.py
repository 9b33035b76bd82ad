"""Keeps web pages away from a server that asks for no token.

A page can post to any address, but its browser then names it in `Origin`. A page whose own name
has been pointed at this machine (DNS rebinding) shows that name in `Host`.
"""

import ipaddress
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from ringmill.errors import PermissionDeniedError

_CURE = "name it with --allowed-host, or give the server a token"


@lru_cache(maxsize=64)
def _split(address: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        return (parts.hostname or "").removesuffix("."), parts.port
    except ValueError:
        return "", None


def host_name(address: str) -> str:
    """Of a URL or of HOST[:PORT], in lower case. Empty if there is none."""
    return _split(address)[0]


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


def _is_local(name: str) -> bool:
    return name == "localhost" or is_loopback(name)


class Origins:
    def __init__(self, allowed: Iterable[str]) -> None:
        self._allowed = frozenset(allowed)

    def require_host(self, host: str, local_address: str) -> None:
        """No browser leaves `Host` out, so a request without one passes."""
        name = host_name(host)
        own = name in (local_address, "0.0.0.0", "::") or _is_local(name)
        if host and not own and name not in self._allowed:
            raise PermissionDeniedError(f"the Host header is not this server's; {_CURE}")

    def require_origin(self, origin: str, host: str) -> None:
        """A page on another port of this machine is foreign too."""
        (name, port), (own_name, own_port) = _split(origin), _split(host)
        same_name = name == own_name or (_is_local(name) and _is_local(own_name))
        if name not in self._allowed and not (name and same_name and port == own_port):
            raise PermissionDeniedError(f"the Origin header is a foreign page's; {_CURE}")
