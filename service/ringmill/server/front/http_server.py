"""The HTTP server: how long a connection may last, and a client may stall.

All use of uvicorn's internals is here. pyproject.toml bounds its version for that reason.
"""

import asyncio
import contextlib
import json
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from ringmill.errors import error_fields
from ringmill.server.access.tls import ServerTls
from ringmill.server.front.refusals import too_slow
from ringmill.server.settings import Settings


class HttpServer(uvicorn.Server):
    def __init__(self, app: ASGIApp, settings: Settings, tls: ServerTls | None = None) -> None:
        protocol: Any = partial(_ImpatientProtocol, settings.client_timeout_seconds)
        config = uvicorn.Config(
            app,
            http=protocol,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            access_log=False,
            log_config=None,
            timeout_keep_alive=settings.http_idle_seconds,
            limit_connection_max_age=settings.connection_age_seconds,
            ssl_context_factory=(lambda *_: tls.http_context()) if tls else None,
        )
        super().__init__(config)

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals to the worker, which has more than this server to stop."""
        yield

    def drop_connections(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()


class _ImpatientProtocol(HttpToolsProtocol):
    """Gives a client so many seconds to send a whole request, and as many to take a reply.

    Uvicorn times only the pause between requests, which a single byte ends.
    """

    def __init__(self, seconds: int, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._seconds = seconds
        self._due = 0.0
        self._idle_until = 0.0
        self._receiving = False
        self._replying = False
        self._unanswered: deque[RequestResponseCycle] = deque()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # Uvicorn alone does not show the client's certificate to the gate.
        if session := transport.get_extra_info("ssl_object"):
            self.app_state = {"certificate": session.getpeercert(binary_form=True)}
        self._restart_clock()
        self._check()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        # Of pipelined requests, uvicorn tells only the last, while it is the first that runs.
        for cycle in self._unanswered:
            cycle.disconnected = True
            cycle.message_event.set()
        self._unanswered.clear()
        super().connection_lost(exc)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._receiving = True
        self._restart_clock()

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        self._unanswered.append(self.cycle)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._receiving = False

    def pause_writing(self) -> None:
        super().pause_writing()
        if not self._replying:  # The time that a reply took to make is not the client's.
            self._replying = True
            self._restart_clock()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._replying = False
        if self._unanswered:
            self._unanswered.popleft()
        self._idle_until = self.loop.time() + self.timeout_keep_alive
        self._restart_clock()

    def _restart_clock(self) -> None:
        self._due = self.loop.time() + self._seconds

    def _check(self) -> None:
        """A request only moves `_due`, which is cheaper than a timer of its own."""
        if self.loop.time() >= self._due:
            if not (self._is_working() or self._may_idle()):
                self._hang_up()
            self._restart_clock()
        self._timer = self.loop.call_at(self._due, self._check)

    def _is_working(self) -> bool:
        has_request = bool(self._unanswered) and not self._unanswered[0].more_body
        return has_request and not self.flow.write_paused

    def _may_idle(self) -> bool:
        """Between two requests, once the client has taken its reply."""
        unread = self.flow.write_paused or self.transport.get_write_buffer_size()
        busy = self._receiving or self._unanswered or unread or self.transport.is_closing()
        return not busy and self.loop.time() < self._idle_until

    def _hang_up(self) -> None:
        cycle = self.cycle
        refused_early = cycle and cycle.more_body and cycle.response_started
        unread = self.transport.is_closing() or self.transport.get_write_buffer_size()
        if self._receiving and not (refused_early or unread):
            self.transport.write(_request_timeout(self._seconds))
            self.transport.close()
        else:
            self.transport.abort()


def _request_timeout(seconds: int) -> bytes:
    body = json.dumps({"error": error_fields(too_slow(seconds))})
    return (
        "HTTP/1.1 408 Request Timeout\r\ncontent-type: application/json\r\n"
        f"content-length: {len(body)}\r\nconnection: close\r\n\r\n{body}"
    ).encode()
