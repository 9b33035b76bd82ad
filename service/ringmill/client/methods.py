"""`@remote`: a signature and a docstring become a method of both `Client` and `AsyncClient`."""

import inspect
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from functools import update_wrapper
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    Generic,
    NamedTuple,
    ParamSpec,
    TypeVar,
    overload,
)

from google.protobuf.message import Message

from ringmill.api.endpoints import ENDPOINTS, Endpoint, Fields
from ringmill.api.messages import build_request
from ringmill.client.arguments import Prepare, share_among_items
from ringmill.client.replies import ResponseReader, RowReader, reader_for, row_reader
from ringmill.client.request_ids import check_request_id

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_Blocking = TypeVar("_Blocking", bound=AbstractContextManager[Any])
_Awaiting = TypeVar("_Awaiting", bound=AbstractAsyncContextManager[Any])
_Class = TypeVar("_Class", bound=type)

Repeatable = Callable[[Fields], bool]
"""Whether a request with these fields is safe to send again, when its reply may have been lost."""


class PreparedCall(NamedTuple):
    """One use of a method, checked and ready to send."""

    endpoint: Endpoint
    request: Message
    request_id: str
    repeatable: bool
    read: ResponseReader
    read_row: RowReader | None = None
    """Only for a call that a batch could carry as an item."""


class RemoteMethod(Generic[_Parameters, _Result]):
    """A declared method. `implement` puts an ordinary function in its place."""

    def __init__(
        self,
        declaration: Callable[Concatenate[Any, _Parameters], _Result],
        endpoint: Endpoint,
        prepare: Prepare | None,
        repeatable: Repeatable | None,
    ) -> None:
        signature = inspect.signature(declaration)
        _, *parameters = signature.parameters.values()
        self.declaration: Callable[..., object] = declaration
        self.endpoint = endpoint
        self._defaults = {parameter.name: parameter.default for parameter in parameters}
        self._prepare = prepare
        changes_nothing = endpoint.computes or endpoint.verb == "GET"
        self._repeatable = repeatable or (lambda _: changes_nothing)
        self._read = reader_for(endpoint, signature.return_annotation)
        is_item = f"Batch{endpoint.method.name}" in ENDPOINTS
        self._read_row = row_reader(endpoint, signature.return_annotation) if is_item else None

    def call(self, args: tuple[Any, ...], kwargs: Fields) -> PreparedCall:
        # It has no body, so this only has Python refuse arguments that do not fit the signature.
        self.declaration(None, *args, **kwargs)
        fields = self._defaults | dict(zip(self._defaults, args, strict=False)) | kwargs
        request_id = check_request_id(fields.pop("request_id"))
        if self._prepare:
            self._prepare(fields)
        if self.endpoint.batch:
            share_among_items(self.endpoint, fields)
        request = build_request(self.endpoint, fields)
        return PreparedCall(
            self.endpoint, request, request_id, self._repeatable(fields), self._read, self._read_row
        )

    if TYPE_CHECKING:
        # What `implement` makes, for type checkers. `with` and `async with` tell the clients apart.
        @overload
        def __get__(
            self, client: None, owner: type[_Awaiting]
        ) -> Callable[Concatenate[_Awaiting, _Parameters], Coroutine[Any, Any, _Result]]: ...
        @overload
        def __get__(
            self, client: None, owner: type[_Blocking]
        ) -> Callable[Concatenate[_Blocking, _Parameters], _Result]: ...
        @overload
        def __get__(
            self, client: AbstractAsyncContextManager[Any], owner: Any
        ) -> Callable[_Parameters, Coroutine[Any, Any, _Result]]: ...
        @overload
        def __get__(
            self, client: AbstractContextManager[Any], owner: Any
        ) -> Callable[_Parameters, _Result]: ...
        def __get__(self, client: Any, owner: Any) -> Any: ...


def remote(
    name: str, prepare: Prepare | None = None, *, repeatable: Repeatable | None = None
) -> Callable[
    [Callable[Concatenate[Any, _Parameters], _Result]], RemoteMethod[_Parameters, _Result]
]:
    """Declares a method that makes the API's call `name`.

    Each argument is the request's field of that name, unless `prepare` replaces it. The return
    annotation says how to read the response. Operations and reads are `repeatable` by default.
    """
    return lambda declaration: RemoteMethod(declaration, ENDPOINTS[name], prepare, repeatable)


def implement(client_class: _Class) -> _Class:
    """Gives a class a function for each method that it inherits, which uses its `_send`."""
    for name, method in inspect.getmembers(
        client_class, lambda each: isinstance(each, RemoteMethod)
    ):
        function = _function(method, issubclass(client_class, AbstractAsyncContextManager))
        update_wrapper(function, method.declaration)
        function.__qualname__ = f"{client_class.__qualname__}.{name}"
        function.__module__ = client_class.__module__
        setattr(client_class, name, function)
    return client_class


def _function(method: RemoteMethod[..., Any], awaited: bool) -> Callable[..., Any]:
    def blocking(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self._send(method.call(args, kwargs))

    async def awaiting(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return await self._send(method.call(args, kwargs))

    return awaiting if awaited else blocking
