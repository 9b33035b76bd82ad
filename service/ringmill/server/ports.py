"""Listening sockets, which one server's workers share with each other and with nobody else."""

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ringmill.errors import UnavailableError
from ringmill.server.addresses import join
from ringmill.server.settings import Settings

_PORT_SETTINGS = [name for name in Settings.model_fields if name.endswith("_port")]


class _PortInUseError(UnavailableError):
    """Another socket has the port."""


def listen(settings: Settings, setting: str) -> socket.socket:
    """A worker's socket on the port that this setting names."""
    return _listen(settings.host, getattr(settings, setting), setting, shared=settings.workers > 1)


def find_busy(settings: Settings) -> list[str]:
    """The addresses that another program holds. Any other obstacle to listening is an error."""
    chosen = {
        name: port for name in _PORT_SETTINGS if (port := getattr(settings, name)) is not None
    }
    numbers = [port for port in chosen.values() if port]
    if repeated := [port for port in numbers if numbers.count(port) > 1]:
        raise UnavailableError(f"the port {repeated[0]} is given twice; each port needs its own")
    busy = []
    for setting, port in chosen.items():
        try:
            _listen(settings.host, port, setting, shared=False).close()
        except _PortInUseError:
            busy.append(join(settings.host, port))
    return busy


@contextmanager
def reserved(settings: Settings) -> Iterator[Settings]:
    """Holds every port for the workers, and yields settings that give each by its number."""
    with ExitStack() as held:
        found = {}
        for setting in _PORT_SETTINGS:
            if (port := getattr(settings, setting)) is not None:
                holder = held.enter_context(_reserve(settings.host, port, setting))
                found["host"], found[setting] = holder.getsockname()[:2]
        yield settings.model_copy(update=found)


def _reserve(host: str, port: int, setting: str) -> socket.socket:
    """A socket that is bound but takes no connections. Only SO_REUSEPORT can join it."""
    # Every server begins with this bind, which fails if another holds the port in any way.
    with _listen(host, port, setting, shared=False) as alone:
        family, address = alone.family, alone.getsockname()
    # Unless a port has had a listener, Linux lets in any SO_REUSEADDR socket without a check.
    with _listen(host, address[1], setting, shared=True):
        holder = socket.socket(family)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, True)
        # For the bind alone, which an earlier server's closing connections would block.
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        holder.bind(address)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, False)
    return holder


def _listen(host: str, port: int, setting: str, shared: bool) -> socket.socket:
    try:
        # Where a name has both kinds of address, IPv4's sorts first.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    except (socket.gaierror, UnicodeError):
        raise UnavailableError(f"cannot find the address of {host!r}; check --host") from None
    try:
        return socket.create_server(address, family=family, reuse_port=shared)
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        flag = "--" + setting.replace("_", "-")
        raise (_PortInUseError if error.errno == errno.EADDRINUSE else UnavailableError)(
            f"cannot listen on {join(host, port)}: {cause}; choose another {flag} or --host"
        ) from None
