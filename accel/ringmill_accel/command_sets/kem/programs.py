"""The KEM command set, from docs/engines/kem-commands.md. The right answers come from software."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ringmill_accel.command_sets.kem.description import Offer, read_description
from ringmill_accel.command_sets.port import Command, Trials, pack, refused
from ringmill_accel.operations import Decaps, Encaps, KeyGen
from ringmill_accel.operations.item import compute_natively

OPCODES = KEYGEN, ENCAPS, DECAPS, DECAPS_SEED = range(0x10, 0x14)
KEY_ACCEPTED, KEY_REFUSED = range(2)


def words(*strings: bytes) -> list[int]:
    """Each string starts a new word."""
    return [word for string in strings for word in pack(string, 8, 8)]


@dataclass(frozen=True)
class Exchange:
    """A key pair, and the commands that use it."""

    offer: Offer
    seed: bytes
    public_key: bytes
    private_key: bytes

    @classmethod
    def draw(cls, offer: Offer, rng: Random) -> "Exchange":
        seed = rng.randbytes(offer.keygen_random_size)
        keys = compute_natively(KeyGen(offer.algorithm, randomness=seed))
        return cls(offer, seed, keys.public_key, keys.private_key)

    def _command(self, opcode: int, operands: list[int], results: list[int], about: str) -> Command:
        packet = [self.offer.number << 8 | opcode, *operands]
        return Command(packet, results, about=f"{about} of {self.offer.algorithm.name}")

    def keygen(self) -> Command:
        keys = words(self.private_key, self.public_key)
        return self._command(KEYGEN, words(self.seed), keys, "keygen")

    def encaps(self, rng: Random) -> tuple[Command, bytes]:
        """With its ciphertext."""
        drawn = rng.randbytes(self.offer.encaps_random_size)
        sent = compute_natively(Encaps(self.offer.algorithm, self.public_key, randomness=drawn))
        results = [*words(sent.ciphertext, sent.shared_secret), KEY_ACCEPTED]
        command = self._command(ENCAPS, words(self.public_key, drawn), results, "encaps")
        return command, sent.ciphertext

    def decaps(self, ciphertext: bytes) -> list[Command]:
        """In each way that the core has."""
        secret = compute_natively(Decaps(self.offer.algorithm, self.private_key, ciphertext))
        results = [*words(secret), KEY_ACCEPTED]
        whole = self._command(DECAPS, words(ciphertext, self.private_key), results, "decaps")
        short = self._command(DECAPS_SEED, words(self.seed, ciphertext), results, "decaps_seed")
        return [whole, short] if self.offer.takes_seed else [whole]

    def everything(self, rng: Random) -> list[Command]:
        encaps, ciphertext = self.encaps(rng)
        return [self.keygen(), encaps, *self.decaps(ciphertext)]


def _changed(ciphertext: bytes, index: int) -> bytes:
    return ciphertext[:index] + bytes([ciphertext[index] ^ 1]) + ciphertext[index + 1 :]


def sample_program(description: Sequence[int], rng: Random) -> list[Command]:
    offers = read_description(description)
    smallest = min(offers, key=lambda offer: offer.algorithm.public_key_size)
    return [
        refused([len(offers) << 8 | KEYGEN], "keygen, of an algorithm past the last"),
        *Exchange.draw(smallest, rng).everything(rng),
    ]


def trials(description: Sequence[int], rng: Random) -> Trials:
    """Each keeps to one key pair, since cycles may depend on the public key."""
    for offer in read_description(description):
        exchange = Exchange.draw(offer, rng)
        yield {"a key pair": [exchange.keygen()]}
        sent = [exchange.encaps(rng) for _ in range(3)]
        yield {f"draw {draw}": [command] for draw, (command, _) in enumerate(sent)}

        valid = sent[0][1]
        ciphertexts = {"a valid ciphertext": valid, "another valid ciphertext": sent[1][1]}
        for index in (0, len(valid) // 2, len(valid) - 1):
            ciphertexts[f"a ciphertext changed in byte {index}"] = _changed(valid, index)
        ciphertexts["a random ciphertext"] = rng.randbytes(len(valid))
        yield {name: exchange.decaps(ciphertext) for name, ciphertext in ciphertexts.items()}


def limits(description: Sequence[int], rng: Random) -> list[Command]:
    offers = read_description(description)
    beyond = (len(offers), 2**8, 2**55)
    return [
        *(refused([n << 8 | opcode], f"algorithm {n}") for n in beyond for opcode in OPCODES),
        *(
            refused([offer.number << 8 | DECAPS_SEED], f"{offer.algorithm.name} from a seed")
            for offer in offers
            if not offer.takes_seed
        ),
        Exchange.draw(offers[-1], rng).keygen(),
    ]


def fill(description: Sequence[int], rng: Random) -> list[Command]:
    largest = max(read_description(description), key=lambda offer: offer.algorithm.public_key_size)
    return Exchange.draw(largest, rng).everything(rng)


def read_back(description: Sequence[int]) -> list[Sequence[int]]:
    """No command brings out what an earlier one left."""
    return []
