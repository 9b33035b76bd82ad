"""A known-answer test of everything that an engine declares, quick enough for start-up."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256, shake_256
from typing import Any, NamedTuple

from ringmill_accel.algorithms import ALGORITHMS, Algorithm
from ringmill_accel.curves import find_curve
from ringmill_accel.engine import Call, Engine, EngineKind
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.errors import EngineFaultError, UnsupportedError
from ringmill_accel.operations import (
    Decaps,
    Encaps,
    FieldMultiply,
    Item,
    KemItem,
    KeyGen,
    ModExp,
    Point,
    PointMultiply,
    PolyMultiply,
)
from ringmill_accel.rings import Shape

# Of every KEM's answers below, from a build that also passed the published known answers.
_KEM_ANSWERS_SHA256 = "dda0f4496cf45ee8ac871a8117dc817a8dcd0c4f1b2f29fa538fb4ae43802cdf"
_K163_MULTIPLE = Point(
    bytes.fromhex("0400ecface9891eeba396591bfff9d41e64e1b2fc1"),
    bytes.fromhex("01439523765ea55daf255e69f342966a9423de0cb1"),
)


class _Answer(NamedTuple):
    item: Item[Any]
    expected: object


def self_test(engine: Engine, call: Call | None = None) -> None:
    """Raises `EngineFaultError` for a wrong answer. What the engine refuses is passed over."""
    cancellation = (call or Call()).cancellation
    for item, expected in (*_arithmetic_answers(), *_chosen_kem_answers(engine)):
        if engine.refusal(item):
            continue
        (result,) = engine.run([item], Call(_fixed_random, cancellation)).results
        if isinstance(result, UnsupportedError) and isinstance(item, Encaps):
            result, expected = _exchange_with_own_randomness(engine, item)
        if result != expected and not isinstance(result, UnsupportedError):
            of = f" of {item.algorithm.name}" if isinstance(item, KemItem) else ""
            raise EngineFaultError(f"it gave a wrong answer in its self-test: {item.operation}{of}")


def _fixed_random(size: int) -> bytes:
    return shake_256(b"Ringmill self-test").digest(size)


def _arithmetic_answers() -> Iterator[_Answer]:
    modulus, a, b = 2**127 - 1, 3**80, 5**27
    yield _Answer(FieldMultiply(a, b, modulus), (a * b % modulus).to_bytes(16))
    yield _Answer(FieldMultiply(0x57, 0x83, 0x11B, binary=True), b"\xc1")  # FIPS 197, section 4.2
    for exponent in (65537, b):
        yield _Answer(ModExp(a, exponent, modulus), pow(a, exponent, modulus).to_bytes(16))
    yield _Answer(PointMultiply(find_curve("K-163"), 0xC0FFEE), _K163_MULTIPLE)

    # Times -x, in a ring of each of the cores' kinds.
    for shape, n, q in ((Shape.CYCLIC, 7, 256), (Shape.NEGACYCLIC, 512, 12289)):
        terms = [pow(3, i, q) for i in range(n)]
        wrapped = terms[-1] if shape is Shape.CYCLIC else -terms[-1]
        item = PolyMultiply(shape, q, terms, [0, -1] + [0] * (n - 2), 1)
        yield _Answer(item, [-term % q for term in (wrapped, *terms[:-1])])


@cache
def _kem_answers() -> dict[Algorithm, list[_Answer]]:
    """Software works them out, and the digest vouches for software."""
    software, digest = SoftwareEngine(), sha256()
    answers = {}
    for kem in ALGORITHMS:
        keys = software.run([KeyGen(kem)], Call(_fixed_random)).only()
        encaps = Encaps(kem, keys.public_key)
        sent = software.run([encaps], Call(_fixed_random)).only()
        forged = Decaps(kem, keys.private_key, sent.ciphertext[::-1])
        rejection = software.run([forged]).only()
        digest.update(keys.public_key + keys.private_key + sent.ciphertext + sent.shared_secret)
        digest.update(rejection)
        answers[kem] = [
            _Answer(KeyGen(kem), keys),
            _Answer(encaps, sent),
            _Answer(
                Decaps(kem, keys.seed or keys.private_key, sent.ciphertext), sent.shared_secret
            ),
            _Answer(forged, rejection),
        ]
    if digest.hexdigest() != _KEM_ANSWERS_SHA256:
        raise EngineFaultError(
            "the software KEMs, which set the self-test, give wrong answers, "
            f"whose digest is {digest.hexdigest()}"
        )
    return answers


def _chosen_kem_answers(engine: Engine) -> list[_Answer]:
    """A simulated engine gets only the first of its sets in each shape of ring."""
    kems = engine.info.algorithms
    if engine.info.kind is EngineKind.RTL:
        kems = tuple({kem.ring.shape: kem for kem in reversed(kems)}.values())
    return [answer for kem in kems for answer in _kem_answers()[kem]]


def _exchange_with_own_randomness(engine: Engine, item: Encaps) -> tuple[object, object]:
    """The engine's secret, and the one that software recovers."""
    keys: Any = _kem_answers()[item.algorithm][0].expected
    sent = engine.run([item]).only()
    opening = Decaps(item.algorithm, keys.private_key, sent.ciphertext)
    return sent.shared_secret, SoftwareEngine().run([opening]).only()
