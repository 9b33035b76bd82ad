"""Requests built from Python's own types, against the same ones written out by hand."""

from itertools import repeat

import pytest

from ringmill import InvalidArgumentError, TooLargeError
from ringmill.api.endpoints import ENDPOINTS
from ringmill.api.messages import build_request
from ringmill.v1 import arithmetic_pb2, kem_pb2


def build(name, **fields):
    return build_request(ENDPOINTS[name], fields)


def test_integers_are_big_endian_and_none_is_absent():
    built = build("ModExp", base=0, exponent=256, modulus=None, factors=iter([3, 2**16]))
    assert built == arithmetic_pb2.ModExpRequest(
        base=b"\0", exponent=b"\1\0", factors=[b"\3", b"\1\0\0"]
    )


def test_a_batch_has_an_envelope_and_items():
    items = [{"key": "orders", "key_version": 0}, {"public_key": b"pk", "key_version": None}]
    assert build("BatchEncaps", engine="xnet", items=items) == kem_pb2.BatchEncapsRequest(
        engine="xnet",
        items=[kem_pb2.EncapsItem(key="orders", key_version=0), {"public_key": b"pk"}],
    )


def test_the_callers_fields_are_left_as_they_were():
    item = {"base": 4, "factors": (3, 5)}
    build("BatchModExp", items=[item])
    assert item == {"base": 4, "factors": (3, 5)}


@pytest.mark.parametrize(
    ("name", "fields", "field", "message"),
    [
        ("Encaps", {"public_key": "5ec2e7"}, "public_key", "must be bytes, not str; .*fromhex"),
        ("Encaps", {"key": 7}, "key", "must be a str, not int"),
        ("Encaps", {"key": "\ud800"}, "key", "UTF-8"),
        ("Encaps", {"key": b"\xff"}, "key", "UTF-8"),
        ("Encaps", {"key_version": -1}, "key_version", "32 unsigned bits"),
        ("Encaps", {"key_version": 1.0}, "key_version", "must be an int, not float"),
        ("ModExp", {"base": 4.0}, "base", "must be an int, not float"),
        ("ModExp", {"base": b"5ec2e7"}, "base", "not bytes; .*int.from_bytes"),
        ("ModExp", {"exponent": -1}, "exponent", "must not be negative"),
        ("ModExp", {"factors": 7}, "factors", "must be a list or another iterable, not int"),
        ("ModExp", {"factors": [3, None]}, "factors", "each element of factors .* not None"),
        ("PolyMultiply", {"a": iter([1, 2**31])}, "a", "32 signed bits"),
        ("BatchModExp", {"items": [{"base": 1}, {"base": "5ec2e7"}]}, "base", "in item 1 of"),
        ("BatchModExp", {"items": [], "engine": 1}, "engine", "must be a str"),
    ],
)
def test_a_mistake_is_named_and_its_value_is_not(name, fields, field, message):
    with pytest.raises(InvalidArgumentError, match=message) as refusal:
        build(name, **fields)
    assert refusal.value.field == field
    assert field in refusal.value.message
    assert "5ec2e7" not in refusal.value.message
    assert isinstance(refusal.value, TypeError)
    assert isinstance(refusal.value, ValueError)


def test_a_batch_is_read_no_further_than_its_limit():
    assert len(build("BatchKeyGen", items=repeat({}, 1024)).items) == 1024
    with pytest.raises(TooLargeError, match="limit of 1024"):
        build("BatchKeyGen", items=repeat({}))
