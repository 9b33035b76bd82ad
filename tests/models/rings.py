"""Products of polynomials, out of one product of Python's integers."""

RINGS = ("cyclic", "negacyclic", "ntru-prime")


def product(ring, q, a, b):
    def as_integer(polynomial):
        return int.from_bytes(b"".join((c % q).to_bytes(8, "little") for c in polynomial), "little")

    n = len(a)
    packed = (as_integer(a) * as_integer(b)).to_bytes(16 * n, "little")
    terms = [int.from_bytes(packed[i : i + 8], "little") for i in range(0, 16 * n, 8)]
    low, high = terms[:n], terms[n:]
    for i, term in enumerate(high[:-1]):
        low[i] += -term if ring == "negacyclic" else term
        if ring == "ntru-prime":
            low[i + 1] += term
    return [term % q for term in low]
