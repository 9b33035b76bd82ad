"""A known-answer test of everything that an engine declares, quick enough for start-up."""

from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256, shake_256
from itertools import islice
from typing import Any

from ringmill_accel.algorithms import Algorithm
from ringmill_accel.engine import Call, Engine, EngineKind
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.errors import EngineFaultError, RingmillError, UnsupportedError
from ringmill_accel.operations import ITEM_CLASSES, Decaps, Encaps, KemItem, KeyGen, Operation
from ringmill_accel.operations.item import KnownAnswer
from ringmill_accel.workloads import make_cases
from ringmill_accel.workloads.files import usual_work

_DIGEST_DIGITS = 16
_SIZED = (Operation.MODEXP, Operation.POINT_MULTIPLY, Operation.POLY_MULTIPLY)
_MOST_ON_A_CORE = {Operation.POINT_MULTIPLY: 1, Operation.ECDH: 0}
"""A point's multiple takes a core long, and is all that it sees of an agreement."""


def self_test(engine: Engine, call: Call | None = None) -> None:
    """Raises `EngineFaultError` for a wrong answer. What the engine refuses is passed over."""
    cancellation = (call or Call()).cancellation
    for item, expected in known_answers(engine):
        (result,) = engine.run([item], Call(_fixed_random, cancellation)).results
        if isinstance(result, UnsupportedError) and isinstance(item, Encaps):
            result, expected = _exchange_with_own_randomness(engine, item)
        if result != expected and not isinstance(result, UnsupportedError):
            of = f" of {item.algorithm.name}" if isinstance(item, KemItem) else ""
            raise EngineFaultError(f"it gave a wrong answer in its self-test: {item.operation}{of}")


def known_answers(engine: Engine) -> Iterator[KnownAnswer]:
    """Those that the engine takes. A core gets only the first of its KEMs in each shape of ring."""

    def taken(answers: Iterable[KnownAnswer]) -> Iterator[KnownAnswer]:
        return (answer for answer in answers if not engine.refusal(answer.item))

    simulated = engine.info.kind is EngineKind.RTL
    for operation, item_class in ITEM_CLASSES.items():
        most = _MOST_ON_A_CORE.get(operation) if simulated else None
        answers = list(islice(taken(item_class.known_answers()), most))
        yield from answers or taken(_fitting_answers(engine, operation))
    kems = engine.info.algorithms
    if simulated:
        kems = tuple({kem.ring.shape: kem for kem in reversed(kems)}.values())
    for kem in kems:
        yield from taken(_kem_answers(kem))


def _fitting_answers(engine: Engine, operation: Operation) -> list[KnownAnswer]:
    """For a core whose limits leave out every one of the operation's known answers."""
    if (
        not engine.fitting_work
        or operation not in _SIZED
        or operation not in engine.info.operations
    ):
        return []
    work = usual_work(operation, engine.fitting_work, {"exponent": "public", "cases": 1})
    return [KnownAnswer(case.item, case.expected) for case in make_cases(work)]


def _fixed_random(size: int) -> bytes:
    return shake_256(b"Ringmill self-test").digest(size)


@cache
def _kem_answers(kem: Algorithm) -> list[KnownAnswer]:
    """Software works them out, and the algorithm's digest vouches for software."""
    software = SoftwareEngine()
    keys = software.run([KeyGen(kem)], Call(_fixed_random)).only()
    encaps = Encaps(kem, keys.public_key)
    sent = software.run([encaps], Call(_fixed_random)).only()
    decaps = Decaps(kem, keys.seed or keys.private_key, sent.ciphertext)
    free = kem.ciphertext_size - kem.checked_point_size
    forged = Decaps(kem, keys.private_key, sent.ciphertext[:free][::-1] + sent.ciphertext[free:])
    rejection = software.run([forged]).only()

    answers = keys.public_key + keys.private_key + sent.ciphertext + sent.shared_secret + rejection
    if (digest := sha256(answers).hexdigest()[:_DIGEST_DIGITS]) != kem.answers_digest:
        raise EngineFaultError(
            f"the software {kem.name}, which sets the self-test, gives wrong answers, "
            f"whose digest is {digest}"
        )
    return [
        KnownAnswer(KeyGen(kem), keys),
        KnownAnswer(encaps, sent),
        KnownAnswer(decaps, sent.shared_secret),
        KnownAnswer(forged, rejection),
    ]


def _exchange_with_own_randomness(engine: Engine, item: Encaps) -> tuple[object, object]:
    """The engine's secret, and the one that software recovers."""
    keys: Any = _kem_answers(item.algorithm)[0].expected
    (sent,) = engine.run([item]).results
    if isinstance(sent, RingmillError):
        return sent, None
    opening = Decaps(item.algorithm, keys.private_key, sent.ciphertext)
    return sent.shared_secret, SoftwareEngine().run([opening]).only()
