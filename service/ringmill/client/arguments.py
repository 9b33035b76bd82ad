"""Turns the arguments that are not fields of a request, such as a list of pairs, into fields."""

import operator
from collections.abc import Callable, Sequence
from itertools import islice, repeat
from typing import Any

from ringmill.api.endpoints import Endpoint, Fields
from ringmill.api.messages import as_list, batch_items, wrong_type
from ringmill.errors import ArgumentError

Prepare = Callable[[Fields], None]
"""Changes a method's arguments, in place, into its request's fields."""


def items_from(argument: str, *names: str, optional: Sequence[str] = ()) -> Prepare:
    """Each element of `argument` is an item's one field, or a tuple of its fields.

    A tuple may go on with all of the `optional` ones.
    """
    shapes = [names, (*names, *optional)] if optional else [names]

    def prepare(fields: Fields) -> None:
        rows = batch_items(fields.pop(argument), argument)
        if len(shapes[-1]) == 1:
            fields["items"] = [{names[0]: row} for row in rows]
        elif set(map(type, rows)) == {tuple} and set(map(len, rows)) == {len(names)}:
            # The usual case, with no call of ours for each item.
            fields["items"] = list(map(dict, map(zip, repeat(names), rows)))
        else:
            fields["items"] = [unpack(row, shapes, argument, at) for at, row in enumerate(rows)]

    return prepare


def share_among_items(endpoint: Endpoint, fields: Fields) -> None:
    """An argument that is a field of the items goes to each item that lacks its own."""
    shared = {}
    for field in endpoint.inputs:
        value = fields.pop(field.name, None)
        if field.repeated and value is not None:
            value = as_list(value, field.name) or None
        if value is not None:
            shared[field.name] = value
    if shared:
        fields["items"] = [shared | item for item in fields["items"]]


def unpack(
    row: Any, shapes: Sequence[Sequence[str]], argument: str, position: int | None = None
) -> Fields:
    """Names a tuple's values by the one of `shapes` that has its length."""
    try:
        values = tuple(islice(row, len(shapes[-1]) + 1))
    except TypeError:
        got = type(row).__name__
    else:
        for names in shapes:
            if len(names) == len(values):
                return dict(zip(names, values, strict=True))
        got = f"a {type(row).__name__} of another length"
    subject = argument if position is None else f"{argument}[{position}]"
    wanted = " or ".join(f"({', '.join(names)})" for names in shapes)
    raise ArgumentError(f"{subject} must be the tuple {wanted}, not {got}", argument)


def check_count(value: Any, name: str) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        raise wrong_type(name, "an int", value, "convert it with int()") from None
    if count < 0:
        raise ArgumentError(f"{name} must not be negative", name)
    return count
