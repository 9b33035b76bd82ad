"""NIST's procedure for known answers: its generator, and the text of its records."""

from hashlib import sha256

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from ringmill_accel import Call, Decaps, Encaps, KeyGen


class Generator:
    """AES-256 CTR_DRBG, with no derivation function and no reseeding."""

    def __init__(self, seed):
        self._key, self._counter = bytes(32), 0
        self._advance(0, int.from_bytes(seed))

    def draw(self, size):
        return self._advance(size, 0)

    def draw_by_words(self, size):
        """As NTRU Prime's submitters did: a polynomial's words are drawn one at a time."""
        if size < 4 * 653:
            return self.draw(size)
        return b"".join(self.draw(4) for _ in range(size // 4))

    def _advance(self, size, mixed_in):
        first_block = ((self._counter + 1) % 2**128).to_bytes(16)
        cipher = Cipher(algorithms.AES(self._key), modes.CTR(first_block)).encryptor()
        stream = cipher.update(bytes(size + -size % 16 + 48))
        state = (int.from_bytes(stream[-48:]) ^ mixed_in).to_bytes(48)
        self._key, self._counter = state[:32], int.from_bytes(state[32:])
        return stream[:size]


def record(engine, algorithm, series, count, seed):
    generator = Generator(seed)
    call = Call(random=generator.draw_by_words if series == "submission" else generator.draw)
    keys = engine.run([KeyGen(algorithm)], call).only()
    sent = engine.run([Encaps(algorithm, keys.public_key)], call).only()
    received = engine.run([Decaps(algorithm, keys.private_key, sent.ciphertext)]).only()
    assert received == sent.shared_secret
    return record_text(count, seed, keys.public_key, keys.private_key, sent.ciphertext, received)


def record_text(count, *values):
    fields = dict(zip(("seed", "pk", "sk", "ct", "ss"), values, strict=True))
    lines = (f"{name} = {value.hex().upper()}\n" for name, value in fields.items())
    return f"count = {count}\n" + "".join(lines)


def hash_of_records(engine, algorithm, series, count):
    seeds = Generator(bytes(range(48)))
    records = [record(engine, algorithm, series, i, seeds.draw(48)) for i in range(count)]
    return sha256("\n".join(records).encode()).hexdigest()
