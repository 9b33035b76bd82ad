"""Keeps web pages away from a server that asks for no token.

A page can post to any address, but its browser then names it in `Origin`. A page whose own name
has been pointed at this machine (DNS rebinding) shows that name in `Host`.
"""

from collections.abc import Iterable

from ringmill.errors import PermissionDeniedError
from ringmill.server.addresses import is_loopback, split

_CURE = "name it with --allowed-host, or give the server a token"


def _is_local(name: str) -> bool:
    return name == "localhost" or is_loopback(name)


class WebPageGuard:
    def __init__(self, allowed: Iterable[str]) -> None:
        self._allowed = frozenset(allowed)

    def require_host(self, host: str, local_address: str) -> None:
        """No browser leaves `Host` out, so a request without one passes."""
        name, _ = split(host)
        own = name in (local_address, "0.0.0.0", "::") or _is_local(name)
        if host and not own and name not in self._allowed:
            raise PermissionDeniedError(f"the Host header is not this server's; {_CURE}")

    def require_origin(self, origin: str, host: str) -> None:
        """A page on another port of this machine is foreign too."""
        (name, port), (own_name, own_port) = split(origin), split(host)
        same_name = name == own_name or (_is_local(name) and _is_local(own_name))
        if name not in self._allowed and not (name and same_name and port == own_port):
            raise PermissionDeniedError(f"the Origin header is a foreign page's; {_CURE}")
