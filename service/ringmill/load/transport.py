"""What the generator needs of gRPC and of REST."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Protocol

from ringmill.api.endpoints import Fields
from ringmill.load.messages import Answer
from ringmill.load.stored import PublicKey
from ringmill_accel import Item
from ringmill_accel.workloads import Work

Sender = Callable[[bytes], Awaitable[Answer]]
"""Sends an encoded request. A failure is a `RingmillError`. The caller bounds the time."""


class LoadTransport(Protocol):
    async def engines(self) -> list[Fields]:
        """Connects, and gives each engine's `name`, `operations` and `algorithms`."""

    async def public_key(self, name: str) -> PublicKey:
        """Of a stored key's newest enabled version."""

    def encode(self, work: Work, items: Sequence[Item[Any]]) -> bytes: ...

    def sender(self, work: Work) -> Sender: ...

    async def aclose(self) -> None: ...
