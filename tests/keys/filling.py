"""Stores with keys in them, made without a server."""

from contextlib import closing

from ringmill.keys.pairs import expand_seed
from ringmill.keys.startup import prepare_store
from ringmill.keys.store import Store
from ringmill_accel import find_algorithm

KEM = find_algorithm("ML-KEM-768")
PAIR = expand_seed(KEM, bytes(range(64)))


def opened(location):
    prepare_store(location)
    return closing(Store(location))


def fill(location, count):
    with opened(location) as keys:
        for number in range(count):
            keys.create(f"k{number}", KEM, PAIR)
