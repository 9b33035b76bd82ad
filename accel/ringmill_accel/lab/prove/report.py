"""The report of `prove`."""

from ringmill_accel.lab.prove.counterexample import Counterexample
from ringmill_accel.lab.prove.prover import Proofs, Result, Verdict
from ringmill_accel.lab.report import Document, LabReport
from ringmill_accel.lab.tables import print_line, print_table

ASSUMPTIONS = (
    "The core powers up in any state, the same in both copies, and is reset for one cycle.",
    "The host keeps the port's rules, with at most two commands unanswered.",
    "A register or a memory that the RTL gives an initial value powers up with it.",
)


class ProofReport(LabReport):
    def __init__(self, engine: str, proofs: Proofs, waveform: str | None) -> None:
        """`waveform` is the file that has every counterexample's."""
        self._results = results = proofs.results
        self._assumptions = [
            *ASSUMPTIONS,
            *(
                f"{name} is public: the RTL marks it `declassified`."
                for name in proofs.declassified
            ),
        ]
        self._waveform = waveform
        failed, undecided = (
            [each.property.name for each in results if each.verdict is verdict]
            for verdict in (Verdict.FAILED, Verdict.UNDECIDED)
        )
        self.passed = not failed
        verdict = Verdict.FAILED if failed else Verdict.UNDECIDED if undecided else Verdict.PROVED
        self.document = {
            "engine": engine,
            "verdict": verdict,
            "properties": [_describe(each) for each in results],
            "assumptions": self._assumptions,
            "waveform": waveform,
        }
        self.warnings = [
            f"{label}: {', '.join(names)}"
            for label, names in (("FAILED", failed), ("UNDECIDED, so not proved", undecided))
            if names
        ]

    def print_tables(self) -> None:
        rows = [
            (each.property.name, _shout(each.verdict), each.property.claim)
            for each in self._results
        ]
        print_table(("property", "verdict", "claim"), rows)
        print_line("\n".join(["\nAssumed:", *(f"  {each}" for each in self._assumptions)]))
        for result in self._results:
            if result.counterexample:
                _print_counterexample(result.property.name, result.counterexample)
            elif result.reason:
                print_line(f"\n{result.property.name}: {result.reason}.")
        if self._waveform:
            print_line(f"\n{self._waveform} has the waveform.")
        if not self.warnings:
            print_line(f"\nAll {len(rows)} properties are proved.")


def _shout(verdict: Verdict) -> str:
    return verdict if verdict is Verdict.PROVED else verdict.upper()


def _word(word: int) -> str:
    return f"{word:#018x}"


def _describe(result: Result) -> Document:
    document: Document = {
        "name": result.property.name,
        "verdict": result.verdict,
        "claim": result.property.claim,
        "seconds": round(result.seconds, 1),
    }
    if result.reason:
        document["reason"] = result.reason
    if found := result.counterexample:
        document["counterexample"] = {
            "cycle": found.last_cycle,
            "resets": found.resets,
            "from_zero": found.from_zero,
            "inputs": [
                [
                    {"cycle": packet.cycle, "words": [_word(word) for word in packet.words]}
                    for packet in found.packets(copy)
                ]
                for copy in found.traces
            ],
        }
    return document


def _print_counterexample(name: str, found: Counterexample) -> None:
    copies = list(found.traces)
    print_line(f"\n{name} fails in cycle {found.last_cycle}, after these inputs:\n")
    events = [(cycle, ["reset", *[""] * len(copies)]) for cycle in found.resets]
    for packets in zip(*map(found.packets, copies), strict=True):
        for index, words in enumerate(zip(*(packet.words for packet in packets), strict=True)):
            what = ("operand" if index else "header") + (", differs" if len(set(words)) > 1 else "")
            events.append((packets[0].cycle, [what, *map(_word, words)]))
    events.sort(key=lambda event: event[0])
    rows = [["" if row[0].startswith("operand") else str(cycle), *row] for cycle, row in events]
    outputs = [found.last_outputs(copy) for copy in copies]
    rows += [
        [str(found.last_cycle), pin, *(f"{each[pin]:#x}" for each in outputs)] for pin in outputs[0]
    ]
    headings = [f"{copy} copy" for copy in copies] if len(copies) > 1 else ["value"]
    print_table(("cycle", "what", *headings), rows)
    if not found.from_zero:
        print_line("\nThis run starts from the state at power-up that the waveform shows.")
