"""Arguments of the wrong type or range, and unusual ones that are right."""

import math
from datetime import timedelta
from fractions import Fraction
from itertools import repeat

import numpy as np
import pytest

from ringmill import DeadlineExceededError, InvalidArgumentError, Tls, TooLargeError

KEM = "ML-KEM-768"
SECRET = "5ec2e7"


def check(refusal, field):
    assert refusal.value.field == field
    assert SECRET not in refusal.value.message
    assert isinstance(refusal.value, TypeError)
    assert isinstance(refusal.value, ValueError)


@pytest.mark.parametrize(
    ("method", "arguments", "field", "message"),
    [
        ("decaps", (KEM, SECRET, b""), "private_key", "private_key must be bytes, not str; decode"),
        ("modexp", (2, 3.0, 5), "exponent", "exponent must be an int, not float; convert"),
        ("get_key", (7,), "name", "name must be a str, not int"),
        ("point_multiply", ("P-256", 2, (1, 2, 3)), "point", r"must be the tuple \(x, y\)"),
        ("point_multiply", ("P-256", 2, 7), "point", r"\(x, y\), not int"),
        ("poly_multiply", ("cyclic", 7, 1, [1]), "a", "a must be a list or another iterable"),
        ("batch_keygen", (KEM, -1), "count", "count must not be negative"),
        ("batch_keygen", (KEM, 2.0), "count", "count must be an int, not float"),
        ("batch_encaps", (KEM, bytes(1184)), "public_keys", "not bytes; put a single one in a"),
        ("batch_encaps", (KEM, [b"", SECRET]), "public_key", "in item 1 of the batch, public_key"),
        ("batch_encaps_by_key", (SECRET,), "names", "not str; put a single one in a list"),
        ("batch_decaps", (KEM, None), "pairs", "pairs must be a list .* not None"),
        ("batch_decaps_by_key", ([("a", b"")],), "triples", r"\(key, key_version, ciphertext\)"),
        ("batch_modexp", ((4, 13, 497),), "triples", r"triples\[0\] must be the tuple .* not int"),
        ("batch_modexp", ([(1, 2, 3, (5, 7))],), "triples", "factors, public_exponent"),
    ],
)
def test_a_wrong_argument_is_refused_before_anything_is_sent(
    connect, held, method, arguments, field, message
):
    with pytest.raises(InvalidArgumentError, match=message) as refusal:
        getattr(connect(held[1]), method)(*arguments)
    check(refusal, field)


@pytest.mark.parametrize(
    ("method", "arguments", "name"),
    [("batch_keygen", (KEM, 10**30), "count"), ("batch_modexp", (repeat((1, 2, 3)),), "triples")],
)
def test_a_long_batch_is_refused_with_the_class_that_the_server_would_give(
    connect, held, method, arguments, name
):
    with pytest.raises(TooLargeError, match=f"{name} is past the limit of 1024") as refusal:
        getattr(connect(held[1]), method)(*arguments)
    assert type(refusal.value) is TooLargeError
    assert refusal.value.field == "items"


@pytest.mark.parametrize(
    ("options", "field", "message"),
    [
        ({"target": ("127.0.0.1", 1)}, "target", "must be a str, not tuple"),
        ({"timeout": "30"}, "timeout", "must be a number, not str; give it in seconds"),
        ({"timeout": timedelta(seconds=1)}, "timeout", "not timedelta"),
        ({"timeout": math.nan}, "timeout", "not NaN"),
        ({"retries": -1}, "retries", "must not be negative"),
        ({"retries": 1.5}, "retries", "must be an int, not float"),
        ({"token": SECRET.encode()}, "token", "must be a str, not bytes"),
        ({"tls": True}, "tls", r"must be a ringmill.Tls, not bool; give Tls\(\)"),
        ({"tls": "ca.pem"}, "tls", r"Tls\(ca=FILE\)"),
        ({"tls": Tls(ca=SECRET.encode())}, "tls.ca", "must be a path, not bytes"),
        ({"tls": Tls(cert=f"-----BEGIN {SECRET}")}, "tls.cert", "not PEM text"),
    ],
)
def test_a_wrong_option_is_refused_at_once(connect, held, options, field, message):
    with pytest.raises(InvalidArgumentError, match=message) as refusal:
        connect(**{"target": held[1]} | options)
    check(refusal, field)


def test_a_call_that_does_not_fit_the_signature_is_pythons_own_error(client):
    with pytest.raises(TypeError, match=r"modexp\(\) missing 1 required .* 'modulus'"):
        client.modexp(2, 3)
    with pytest.raises(TypeError, match="unexpected keyword argument 'engines'"):
        client.modexp(2, 3, 5, engines="software")


def test_unusual_arguments_that_have_one_meaning(client):
    assert client.modexp(True, np.int64(3), 5, engine=None).value == 1
    assert len(client.batch_keygen(KEM.encode(), np.int64(2)).results) == 2
    assert client.poly_multiply("cyclic", 7, np.array([1, 2]), b"\0\1").result == [2, 1]
    rows = [[4, 13, 497], iter((2, 3, 5))]
    assert [power.value for power in client.batch_modexp(iter(rows)).results] == [445, 3]


@pytest.mark.parametrize("timeout", [math.inf, 10**12, Fraction(121, 2), np.float32(60)])
def test_a_long_timeout_of_any_kind(connect, server, timeout):
    assert connect(server.target, timeout=timeout).modexp(2, 3, 5).value == 3


def test_a_timeout_that_is_already_spent(connect, server):
    with pytest.raises(DeadlineExceededError):
        connect(server.target, timeout=-1).engines()
