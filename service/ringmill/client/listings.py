"""The client's methods that ask what a server offers."""

from ringmill.client.methods import remote
from ringmill.v1.engine_pb2 import Algorithm, Engine


class ListingMethods:
    @remote("ListEngines")
    def engines(self, *, request_id: str = "") -> list[Engine]:
        """The server's engines, with the default one first."""

    @remote("ListAlgorithms")
    def algorithms(self, *, request_id: str = "") -> list[Algorithm]:
        """The server's KEMs, with their sizes."""
