"""The client's methods that manage stored keys."""

from ringmill.api.endpoints import Fields
from ringmill.client.methods import remote
from ringmill.constants import MAX_PAGE_SIZE
from ringmill.v1.key_pb2 import Key, ListKeysResponse, ListKeyVersionsResponse, ResealKeysResponse
from ringmill_common.errors import InvalidArgumentError


def _require_private_key(fields: Fields) -> None:
    """Without one, the server would make a new key."""
    if fields["private_key"] is None and fields["private_key_pem"] is None:
        raise InvalidArgumentError("give private_key or private_key_pem", "private_key")


def _always(fields: Fields) -> bool:
    return True


def _with_expected_version(fields: Fields) -> bool:
    return fields["expected_version"] is not None


class KeyMethods:
    @remote("CreateKey")
    def create_key(
        self, name: str, algorithm: str, *, engine: str = "", request_id: str = ""
    ) -> Key:
        """Makes a key whose private half never leaves the server."""

    @remote("CreateKey", _require_private_key)
    def import_key(
        self,
        name: str,
        algorithm: str = "",
        *,
        private_key: bytes | None = None,
        private_key_pem: str | None = None,
        request_id: str = "",
    ) -> Key:
        """Stores a bare private key or seed; or a PEM file, which names its algorithm."""

    @remote("ListKeys")
    def list_keys(self, *, request_id: str = "") -> list[Key]:
        """The keys that the caller may use, in the order of their names."""

    @remote("ListKeys")
    def list_keys_page(
        self, page_size: int = MAX_PAGE_SIZE, page_token: str = "", *, request_id: str = ""
    ) -> ListKeysResponse:
        """Some of those `keys`. Pass each `next_page_token` back until one is empty."""

    @remote("GetKey")
    def get_key(self, name: str, *, request_id: str = "") -> Key:
        """Describes a key at its newest enabled version."""

    @remote("RotateKey", repeatable=_with_expected_version)
    def rotate_key(
        self,
        name: str,
        *,
        expected_version: int | None = None,
        engine: str = "",
        request_id: str = "",
    ) -> Key:
        """Adds a version. With `expected_version`, a retry cannot add a second."""

    @remote("DeleteKey", repeatable=_always)
    def delete_key(self, name: str, *, request_id: str = "") -> Key:
        """Only disables the key; `restore_key` undoes it."""

    @remote("RestoreKey", repeatable=_always)
    def restore_key(self, name: str, *, request_id: str = "") -> Key:
        """Enables a disabled key."""

    @remote("PurgeKey")
    def purge_key(self, name: str, *, request_id: str = "") -> Key:
        """Destroys every version of a disabled key."""

    @remote("ListKeyVersions")
    def list_key_versions(self, name: str, *, request_id: str = "") -> list[Key]:
        """A key's versions, oldest first, each with its own state."""

    @remote("ListKeyVersions")
    def list_key_versions_page(
        self,
        name: str,
        page_size: int = MAX_PAGE_SIZE,
        page_token: str = "",
        *,
        request_id: str = "",
    ) -> ListKeyVersionsResponse:
        """Some of those `versions`. Pass each `next_page_token` back until one is empty."""

    @remote("GetKeyVersion")
    def get_key_version(self, name: str, version: int, *, request_id: str = "") -> Key:
        """Describes one version."""

    @remote("DisableKeyVersion", repeatable=_always)
    def disable_key_version(self, name: str, version: int, *, request_id: str = "") -> Key:
        """Stops all use of one version; `restore_key_version` undoes it."""

    @remote("RestoreKeyVersion", repeatable=_always)
    def restore_key_version(self, name: str, version: int, *, request_id: str = "") -> Key:
        """Enables a disabled version."""

    @remote("PurgeKeyVersion")
    def purge_key_version(self, name: str, version: int, *, request_id: str = "") -> Key:
        """Destroys a disabled version."""

    @remote("ResealKeys", repeatable=_always)
    def reseal_keys(self, *, request_id: str = "") -> ResealKeysResponse:
        """Seals every key under the server's first master key."""
