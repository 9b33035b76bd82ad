"""Checks that each C++ `#include` points down the layers of docs/contributors/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

NATIVE = Path(__file__).resolve().parents[1] / "accel" / "native"

# What a folder may include besides itself and support/: whole folders, or single headers.
MAY_INCLUDE: dict[str, tuple[str, ...]] = {
    "bindings": ("bignum/", "curves/", "drivers/", "keys/", "seams/", "sim/"),
    "keys": ("bignum/", "curves/"),
    "schemes": ("hash/", "kernels/", "seams/", "simd/"),
    "curves": ("bignum/", "seams/"),
    "bignum": ("seams/",),
    "drivers": ("bignum/arithmetic.hpp", "curves/curve.hpp", "seams/", "sim/"),
    "pins": ("sim/",),
    "kernels": ("hash/", "seams/", "simd/"),
    # The Montgomery seam's operands are big numbers.
    "seams": ("bignum/modulus.hpp",),
    "hash": ("simd/",),
    "simd": (),
    "sim": (),
    "support": (),
}

_INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def violations(source: Path) -> Iterator[str]:
    folder = source.relative_to(NATIVE).parts[0]
    if folder not in MAY_INCLUDE:
        yield f"{source}: give {folder}/ its place in {Path(__file__).name}"
        return
    allowed = (f"{folder}/", "support/", *MAY_INCLUDE[folder])
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if not (include := _INCLUDE.match(line)):
            continue
        header = include[1]
        if ".." in Path(header).parts:
            yield f"{source}:{number}: name {header} by its path from accel/native"
        elif (NATIVE / header).is_file() and not header.startswith(allowed):
            yield f"{source}:{number}: {folder}/ must not include {header}"


def main() -> None:
    found = [each for source in sorted(NATIVE.rglob("*.[ch]pp")) for each in violations(source)]
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
