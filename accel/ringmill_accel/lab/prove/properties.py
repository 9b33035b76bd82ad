"""What is proved of a core."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce

from ringmill_accel.command_sets.secrecy import Secrecy
from ringmill_accel.lab.prove.circuit import FALSE
from ringmill_accel.lab.prove.miter import COPIES, Miter
from ringmill_accel.lab.prove.models import Models, View


@dataclass(frozen=True)
class Property:
    name: str
    claim: str
    view: View
    signal: Callable[[Miter], int]
    """High in a cycle in which the claim is broken."""
    varies: str = ""
    """The harness's input that makes the two copies' secrets differ, if there are two."""

    @property
    def ties(self) -> dict[str, bool]:
        return {name: name == self.varies for name in ("vary_operands_i", "vary_headers_i")}

    @property
    def copies(self) -> tuple[str, ...]:
        return COPIES if self.varies else COPIES[:1]


def _output(name: str) -> Callable[[Miter], int]:
    return lambda miter: miter.output(name)[0]


RESPONSIVE = Property(
    "responsive",
    "the core can take operands, be kept waiting and answer",
    View.HANDSHAKES,
    _output("exercised_o"),
    "vary_operands_i",
)
"""Unlike the others, its signal must be able to rise."""

_PORT_RULES = (
    Property(
        "reply-held",
        "out_tvalid_o and out_tlast_o hold until the word moves",
        View.HANDSHAKES,
        _output("offer_withdrawn_o"),
    ),
    Property(
        "reply-data-held",
        "out_tdata_o holds until the word moves",
        View.REPLIES,
        _output("data_changed_o"),
    ),
    Property(
        "one-reply",
        "each reply has a command, and does not end before it",
        View.HANDSHAKES,
        _output("reply_unasked_o"),
    ),
    Property(
        "status-word",
        "a reply ends with its command's opcode and a status from 0 to 3",
        View.REPLIES,
        _output("status_malformed_o"),
    ),
    Property(
        "status-fits",
        "the status fits the opcode, the length and the results",
        View.REPLIES,
        _output("status_wrong_o"),
    ),
)
_OPERAND_TIMING = Property(
    "operand-timing",
    "handshakes depend on no secret operand",
    View.HANDSHAKES,
    _output("handshakes_differ_o"),
    "vary_operands_i",
)
_INDEX_TIMING = Property(
    "index-timing",
    "handshakes depend on no secret index",
    View.HANDSHAKES,
    _output("handshakes_differ_o"),
    "vary_headers_i",
)


def list_properties(models: Models, secrecy: Secrecy) -> Iterator[Property]:
    yield _OPERAND_TIMING
    if secrecy.secret_header_bits:
        yield _INDEX_TIMING
    yield from _PORT_RULES
    for name, (place, instances) in models.assertions.items():
        claim = f"the assertion at {place} holds"
        yield Property(f"assert:{name}", claim, View.ASSERTIONS, partial(_violated, instances))


def _violated(instances: list[str], miter: Miter) -> int:
    violations = miter.core.violations
    signals = miter.signals(COPIES[0], [violations[each] for each in instances])
    return reduce(miter.circuit.either, signals, FALSE)
