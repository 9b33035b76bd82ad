"""Integers as the native code takes them."""


def little_endian(value: int, least_bits: int = 0) -> bytes:
    """A secret is padded to `least_bits`, so that a short one is no quicker than a long one."""
    return value.to_bytes((max(value.bit_length(), least_bits) + 7) // 8, "little")
