"""Lists of stored keys, made in small steps so that other requests hardly notice."""

import time
from collections.abc import AsyncGenerator, Iterator, Sequence
from functools import partial
from itertools import islice

from ringmill.api.endpoints import Fields
from ringmill.constants import MAX_PAGE_SIZE
from ringmill.keys import files
from ringmill.keys.serving.calls import Purpose
from ringmill.keys.serving.keyring import Keyring
from ringmill.keys.store import KeyVersion, Page

_DESCRIBED_AT_ONCE = 16

_Parts = AsyncGenerator[list[Fields], None]


class KeyLists:
    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring

    async def list(self, patterns: Sequence[str], page_size: int, page_token: str) -> Fields:
        if not page_size:
            return {"next_page_token": "", "keys": self._whole(patterns, page_token)}
        page = await self._page(patterns, min(page_size, MAX_PAGE_SIZE), page_token)
        return {"next_page_token": page.next_token, "keys": _in_parts(page.keys)}

    async def _page(self, patterns: Sequence[str], size: int, token: str) -> Page:
        read = partial(self._keyring.store.page, patterns, size, token)
        return await self._keyring.calls.run(Purpose.LIST, read)

    async def _whole(self, patterns: Sequence[str], token: str) -> _Parts:
        while True:
            keys, token = await self._page(patterns, MAX_PAGE_SIZE, token)
            async for part in _in_parts(keys):
                yield part
            if not token:
                return


async def _in_parts(keys: Iterator[KeyVersion]) -> _Parts:
    while part := list(map(describe, islice(keys, _DESCRIBED_AT_ONCE))):
        yield part


def describe(key: KeyVersion) -> Fields:
    description = {
        "name": key.name,
        "algorithm": key.algorithm.name,
        "version": key.version,
        "public_key": key.public_key,
        "state": key.state,
        "created": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(key.created)),
    }
    pem = files.public_key_pem(key.algorithm, key.public_key)
    return description | {"public_key_pem": pem} if pem else description
