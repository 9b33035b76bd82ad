"""The Python client. `kem`, `arithmetic`, `keys` and `listings` declare its methods."""

from ringmill.client.clients import AsyncClient, Client

__all__ = ["AsyncClient", "Client"]
