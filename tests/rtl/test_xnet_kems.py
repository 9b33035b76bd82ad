"""ML-KEM on the engine xnet: its bytes, its cycles and their account."""

import pytest

from ringmill_accel import (
    Call,
    CancelledError,
    Decaps,
    Encaps,
    KeyGen,
    find_algorithm,
    installed,
    open_engine,
)

pytestmark = pytest.mark.skipif(not installed.MODELS.exists(), reason="built with RTL=0")

# Key generation, encapsulation, decapsulation, and decapsulation from a seed.
CYCLES = {
    "ML-KEM-512": [1258, 1884, 2510, 3762],
    "ML-KEM-768": [2724, 3630, 4536, 7254],
    "ML-KEM-1024": [4750, 5936, 7122, 11866],
}


@pytest.fixture(scope="module")
def xnet():
    return open_engine("xnet")


def cost_of(xnet, item):
    outcome = xnet.run([item])
    assert outcome.only() == open_engine("software").run([item]).only()
    assert sum(step.cycles for step in outcome.hardware.steps) == outcome.hardware.cycles
    return outcome.hardware


def exchange(name):
    """An item for each entry of CYCLES."""
    software = open_engine("software")
    keygen = KeyGen(find_algorithm(name), bytes(range(64)))
    keys = software.run([keygen]).only()
    encaps = Encaps(keygen.algorithm, keys.public_key, bytes(range(32)))
    ciphertext = software.run([encaps]).only().ciphertext
    private_keys = keys.private_key, keys.seed
    return keygen, encaps, *(Decaps(keygen.algorithm, key, ciphertext) for key in private_keys)


@pytest.mark.parametrize("name", CYCLES)
def test_cycles(xnet, name):
    assert [cost_of(xnet, item).cycles for item in exchange(name)] == CYCLES[name]


@pytest.mark.parametrize("name", CYCLES)
def test_nothing_in_the_account_tells_a_tampered_ciphertext(xnet, name):
    valid = exchange(name)[2]
    flipped = bytes([valid.ciphertext[0] ^ 1]) + valid.ciphertext[1:]
    tampered = Decaps(valid.algorithm, valid.private_key, flipped)
    first, second = cost_of(xnet, valid), cost_of(xnet, tampered)
    assert (first.steps, first.units) == (second.steps, second.units)


def test_account_of_an_encapsulation(xnet):
    cost = cost_of(xnet, exchange("ML-KEM-768")[1])
    assert [(step.name, step.count, step.cycles) for step in cost.steps] == [
        ("configure", 1, 3),
        ("load", 12, 216),
        ("multiply", 12, 3144),
        ("store", 4, 264),
        ("wipe", 1, 3),
    ]
    assert cost.units == {"small_register": 3264, "multiples": 3072, "lanes": 3072, "readout": 256}


def test_each_item_of_a_batch_costs_the_same_and_is_wiped(xnet):
    cost = xnet.run([exchange("ML-KEM-512")[1]] * 3).hardware
    assert cost.cycles == 3 * CYCLES["ML-KEM-512"][1]
    assert (cost.steps[-1].name, cost.steps[-1].count) == ("wipe", 3)


def test_cancellation_stops_a_batch_inside_an_item(xnet):
    draws = []

    def cancel_on_second_draw(size):
        draws.append(size)
        if len(draws) == 2:
            call.cancellation.cancel()
        return bytes(size)

    call = Call(random=cancel_on_second_draw)
    encaps = exchange("ML-KEM-512")[1]
    # The second item is the last, so only the simulation itself can notice.
    with pytest.raises(CancelledError):
        xnet.run([Encaps(encaps.algorithm, encaps.public_key)] * 2, call)
    assert cost_of(xnet, encaps).cycles == CYCLES["ML-KEM-512"][1]
