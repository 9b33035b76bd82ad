"""Lists of stored keys, made in small steps so that other requests hardly notice."""

import time
from collections.abc import AsyncGenerator, Callable, Sequence
from functools import partial
from itertools import islice

from ringmill.api.endpoints import Fields
from ringmill.constants import MAX_PAGE_SIZE
from ringmill.keys import files
from ringmill.keys.schema import State
from ringmill.keys.serving.calls import Purpose
from ringmill.keys.serving.keyring import Keyring
from ringmill.keys.store import KeyVersion, Page

_DESCRIBED_AT_ONCE = 16

Describe = Callable[[KeyVersion], Fields]
_ReadPage = Callable[[int, str], Page]
"""Takes a size and a token."""
_Parts = AsyncGenerator[list[Fields], None]


class KeyLists:
    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring

    async def keys(self, patterns: Sequence[str], size: int, token: str) -> Fields:
        read = partial(self._keyring.store.page, patterns)
        return await self._list("keys", read, describe_key, size, token)

    async def versions(self, name: str, size: int, token: str) -> Fields:
        read = partial(self._keyring.store.page_of_versions, name)
        return await self._list("versions", read, describe_version, size, token)

    async def _list(
        self, field: str, read: _ReadPage, describe: Describe, size: int, token: str
    ) -> Fields:
        """Without a size, the list is whole."""

        async def parts(page: Page) -> _Parts:
            while True:
                while part := list(map(describe, islice(page.keys, _DESCRIBED_AT_ONCE))):
                    yield part
                if size or not page.next_token:
                    return
                page = await self._page(read, size, page.next_token)

        first = await self._page(read, size, token)
        return {"next_page_token": first.next_token if size else "", field: parts(first)}

    async def _page(self, read: _ReadPage, size: int, token: str) -> Page:
        size = min(size or MAX_PAGE_SIZE, MAX_PAGE_SIZE)
        return await self._keyring.calls.run(Purpose.LIST, partial(read, size, token))


def describe_version(key: KeyVersion) -> Fields:
    description = {
        "name": key.name,
        "algorithm": key.algorithm.name,
        "version": key.version,
        "public_key": key.public_key,
        "fingerprint": key.fingerprint,
        "state": key.state,
        "created": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(key.created)),
    }
    pem = files.public_key_pem(key.algorithm, key.public_key)
    return description | {"public_key_pem": pem} if pem else description


def describe_key(current: KeyVersion) -> Fields:
    """A key with no enabled version is as good as disabled."""
    unusable = current.key_state is State.ENABLED and current.state is not State.ENABLED
    return describe_version(current) | {"state": State.DISABLED if unusable else current.key_state}
