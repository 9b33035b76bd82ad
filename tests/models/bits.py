"""Bit packing, as every scheme here does it: lowest bit first."""


def pack(values, bits):
    number = sum(value << (bits * index) for index, value in enumerate(values))
    return number.to_bytes(-(-len(values) * bits // 8), "little")


def unpack(data, bits):
    number = int.from_bytes(data, "little")
    return [number >> shift & (2**bits - 1) for shift in range(0, 8 * len(data) - bits + 1, bits)]
