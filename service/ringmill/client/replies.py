"""What all replies share, and how a response becomes one."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar, get_args, get_origin

from ringmill.api.endpoints import Endpoint
from ringmill.errors import item_error
from ringmill.v1.report_pb2 import Report
from ringmill_common.errors import RingmillError

ResponseReader = Callable[[Any, str], Any]
"""Makes what a method returns, from the response and the request's id."""


@dataclass(frozen=True, slots=True)
class BaseReply:
    """A subclass has its response's fields. It leaves secrets out of `repr`, and so out of logs."""

    report: Report
    """What the request cost. The replies of a batch share the whole batch's report."""
    request_id: str = field(default="", kw_only=True, compare=False)
    """Finds the request in the server's log."""


RowReader = Callable[[Any, Report, str], BaseReply]
"""Makes a reply from a response, or a row of a batch's, with its report and request id."""
ReplyT = TypeVar("ReplyT", bound=BaseReply)


@dataclass(frozen=True, slots=True)
class Batch(Generic[ReplyT]):
    report: Report
    results: list[ReplyT | RingmillError]
    """For each item, in order, its reply or the error that refused it."""
    request_id: str = field(default="", kw_only=True, compare=False)
    """Finds the request in the server's log."""


def reader_for(endpoint: Endpoint, returns: Any) -> ResponseReader:
    """`returns` is a `BaseReply`, a `Batch` of them, the response's class, or a list in it."""
    if get_origin(returns) is Batch:
        return partial(read_batch, row_reader(endpoint, *get_args(returns)))
    if get_origin(returns) is list:
        [name] = (each.name for each in endpoint.method.output_type.fields if each.is_repeated)
        return lambda response, _: list(getattr(response, name))
    if issubclass(returns, BaseReply):
        read = row_reader(endpoint, returns)
        return lambda response, request_id: read(response, response.report, request_id)
    return lambda response, _: response


def output_names(kind: type[BaseReply]) -> list[str]:
    return [each.name for each in dataclasses.fields(kind)[len(dataclasses.fields(BaseReply)) :]]


def row_reader(endpoint: Endpoint, kind: type[BaseReply]) -> RowReader:
    names = output_names(kind)
    lists = [names.index(output.name) for output in endpoint.outputs if output.repeated]

    def read(row: Any, report: Report, request_id: str) -> BaseReply:
        values = [getattr(row, name) for name in names]
        for index in lists:
            values[index] = values[index][:]
        return kind(report, *values, request_id=request_id)

    return read


def read_batch(read: RowReader, response: Any, request_id: str) -> Batch[BaseReply]:
    report = response.report
    results = [
        _refusal(row.error, request_id) if row.HasField("error") else read(row, report, request_id)
        for row in response.results
    ]
    return Batch(report, results, request_id=request_id)


def _refusal(error: Any, request_id: str) -> RingmillError:
    refusal = item_error(error.code, error.message, error.field, error.reason)
    refusal.request_id = request_id
    return refusal
