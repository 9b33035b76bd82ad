"""Load over REST."""

import ssl
from collections.abc import Callable, Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import aiohttp
from pydantic_core import from_json

from ringmill import credentials, text
from ringmill.api.endpoints import Fields, Kind
from ringmill.api.items import result_reader
from ringmill.api.json_wire import write_request
from ringmill.channel import Tls, channel_credentials
from ringmill.errors import OverloadedError, UnavailableError, error_from_status
from ringmill.load.messages import Answer, endpoint_of, request_fields
from ringmill.load.plan import Plan
from ringmill.load.stored import PublicKey
from ringmill.load.transport import Sender
from ringmill_accel import Item, RingmillError, find_key_algorithm
from ringmill_accel.workloads import Work

_Read = TypeVar("_Read")

# Under the five that some servers and proxies allow, so that no request meets a closing connection.
_IDLE_SECONDS = 3
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)
_READERS: dict[Kind, Callable[[Any], object]] = {
    Kind.BYTES: lambda digits: text.read_base64(digits, "the reply"),
    Kind.BIG_INTEGER: lambda digits: bytes.fromhex(digits.removeprefix("0x")),
}


def _as_it_is(value: object) -> object:
    return value


def _context(tls: Tls) -> ssl.SSLContext:
    channel_credentials(tls)  # It says what is wrong with a file, which OpenSSL would not.
    roots = credentials.read_certificates(Path(tls.ca)).decode() if tls.ca else None
    context = ssl.create_default_context(cadata=roots)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # Takes the certificates that gRPC takes.
    if tls.cert:
        context.load_cert_chain(tls.cert, tls.key)
    return context


def _error(fields: Fields) -> RingmillError:
    return error_from_status(
        fields["code"], fields["message"], fields["field"], fields.get("reason", "")
    )


class RestTransport:
    def __init__(self, plan: Plan) -> None:
        self._url = plan.address
        connector = aiohttp.TCPConnector(
            limit=plan.connections,
            keepalive_timeout=_IDLE_SECONDS,
            ssl=_context(plan.tls) if plan.tls else True,
        )
        self._session = aiohttp.ClientSession(
            connector=connector,
            headers=[*plan.headers, ("content-type", "application/json")],
            timeout=aiohttp.ClientTimeout(),
        )

    async def engines(self) -> list[Fields]:
        def read(listing: Fields) -> list[Fields]:
            keys = ("name", "operations", "algorithms")
            return [{key: engine[key] for key in keys} for engine in listing["engines"]]

        return await self._call("GET", "/v1/engines", None, read)

    async def public_key(self, name: str) -> PublicKey:
        def read(key: Fields) -> PublicKey:
            bare = text.read_base64(key["public_key"], "the reply")
            return PublicKey(find_key_algorithm(key["algorithm"]), key["version"], bare)

        return await self._call("GET", f"/v1/keys/{quote(name, safe='')}", None, read)

    def encode(self, work: Work, items: Sequence[Item[Any]]) -> bytes:
        return write_request(endpoint_of(work), request_fields(work, items))

    def sender(self, work: Work) -> Sender:
        endpoint = endpoint_of(work)
        readers = {field.name: _READERS.get(field.kind, _as_it_is) for field in endpoint.outputs}
        read_row = result_reader(endpoint, lambda row, name: readers[name](row[name]))

        def read(response: Fields) -> Answer:
            rows = response["results"] if endpoint.batch else [response]
            report = response["report"]
            return Answer(
                [_error(row["error"]) if "error" in row else read_row(row) for row in rows],
                report["engine"],
                report.get("cycles", 0),
                report.get("device_us", 0),
                report["queue_us"],
            )

        return lambda payload: self._call("POST", endpoint.path, payload, read)

    async def aclose(self) -> None:
        await self._session.close()

    async def _call(
        self, verb: str, path: str, payload: bytes | None, read: Callable[[Any], _Read]
    ) -> _Read:
        try:
            async with self._session.request(
                verb, self._url + path, data=payload, allow_redirects=False
            ) as response:
                body = await response.read()
        except (aiohttp.ClientError, OSError) as failure:
            raise UnavailableError(
                f"no Ringmill server answers REST at {self._url}; if one is there, check that this "
                "is its HTTP port, and that both sides agree on TLS and its certificates "
                f"({' '.join(str(failure).split())[:200]})"
            ) from None
        if response.status != HTTPStatus.OK:
            raise self._refusal(response.status, body)
        try:
            return read(from_json(body))
        except _MALFORMED:
            raise RingmillError(f"the reply from {self._url} is not Ringmill's") from None

    def _refusal(self, status: int, body: bytes) -> RingmillError:
        try:
            error = _error(from_json(body)["error"])
        except _MALFORMED:  # A proxy's own page.
            kind = UnavailableError if status >= HTTPStatus.BAD_GATEWAY else RingmillError
            error = kind(f"{self._url} answered HTTP {status}, and not as Ringmill does")
        return OverloadedError(error.message) if status == HTTPStatus.TOO_MANY_REQUESTS else error
