"""The five papers' cycle figures, each with the design and the experiment that reproduce it."""

from collections.abc import Iterator, Sequence

from ringmill_accel.algorithms import find_algorithm
from ringmill_accel.lab.reproduce.experiments import Count, Experiment, IntegerProduct
from ringmill_accel.lab.reproduce.figures import Figure, Table
from ringmill_accel.names import Names
from ringmill_accel.operations import Operation
from ringmill_accel.rings import Ring, Shape
from ringmill_accel.workloads.files import read_work
from ringmill_accel.workloads.kinds.modular import ModExpWork
from ringmill_accel.workloads.kinds.polynomials import PolyWork

_ANTOGNAZZA = "Antognazza et al. 2023"
_HARRIS = "Harris et al. 2005"
_OROURKE = "O'Rourke and Sunar 2003"
_XU = "Xu et al. 2023"
_LEE = "Lee et al. 2023"

_XNET_DESIGNS = (
    "xnet:paper",
    "xnet:paper-x2",
    "xnet:paper-readout",
    "xnet:paper-x2,reduceatreadout=1",
)
# The small operand's bound, and the cycles on each design. Only a prime q has the last two.
_XNET_TABLE_3 = {
    "Kyber512": (3, 583, 327, 585, 329),
    "Kyber768": (2, 583, 327, 585, 329),
    "Kyber1024": (2, 583, 327, 585, 329),
    "LightSaber": (5, 583, 327),
    "Saber": (4, 583, 327),
    "FireSaber": (3, 583, 327),
    "NTRU-HPS-2048-509": (1, 1153, 645),
    "NTRU-HPS-2048-677": (1, 1531, 855),
    "NTRU-HPS-4096-821": (1, 1855, 1035),
    "NTRU-HRSS-701": (1, 1585, 885),
    "sntrup653": (1, 1477, 825, 1479, 827),
    "sntrup761": (1, 1720, 960, 1722, 962),
    "sntrup857": (1, 1936, 1080, 1938, 1082),
    "sntrup953": (1, 2152, 1200, 2154, 1202),
    "sntrup1013": (1, 2287, 1275, 2289, 1277),
    "sntrup1277": (1, 2881, 1605, 2883, 1607),
    "ntrulpr653": (1, 1477, 825, 1479, 827),
    "ntrulpr761": (1, 1720, 960, 1722, 962),
    "ntrulpr857": (1, 1936, 1080, 1938, 1082),
    "ntrulpr953": (1, 2152, 1200, 2154, 1202),
    "ntrulpr1013": (1, 2287, 1275, 2289, 1277),
    "ntrulpr1277": (1, 2881, 1605, 2883, 1607),
}
_XNET_TABLE_4 = (
    ("xnet:paper", "sntrup761", 762),
    ("xnet:paper", "NTRU-HRSS-701", 702),
    ("xnet:paper-x2", "NTRU-HPS-4096-821", 413),
    ("xnet:paper-x2", "FireSaber", 129),
)

_HARRIS_BITS = (256, 512, 1024, 2048)
_HARRIS_TABLE_1 = {
    "mont-scalable:w=8,p=32": (327, 1135, 4287, 16735),
    "mont-scalable:p16": (303, 1103, 4239, 16655),
    "mont-scalable:w=8,p=128": (321, 643, 1287, 4495),
    "mont-scalable": (291, 583, 1167, 4319),
    "mont-scalable:w=32,p=32": (279, 559, 1119, 4255),
    "mont-scalable:tenca-koc,w=8,p=32": (550, 1102, 4190, 16510),
    "mont-scalable:tenca-koc,p=16": (542, 1086, 4190, 16542),
    "mont-scalable:tenca-koc,w=8,p=128": (544, 1090, 2182, 4366),
    "mont-scalable:tenca-koc": (530, 1062, 2126, 4254),
    "mont-scalable:tenca-koc,w=32,p=32": (526, 1054, 2110, 4222),
}

# By N, the words or coefficients in an operand.
_OROURKE_TABLE_2 = {
    1: 7,
    20: 881,
    100: 20_401,
    128: 33_281,
    200: 80_801,
    300: 181_201,
    400: 321_601,
    500: 502_001,
    600: 722_401,
}
_LONGEST_INTEGER_WORDS = 4096 // 8

_NTRU_SETS = {
    "NTRU-HPS-2048-509": "hps2048509",
    "NTRU-HPS-2048-677": "hps2048677",
    "NTRU-HPS-4096-821": "hps4096821",
    "NTRU-HRSS-701": "hrss701",
}
# For each set: key generation, encapsulation and decapsulation, in µs at 1 GHz.
_LEE_TABLE_3 = {
    "v1": (
        (667.1, 50.7, 99.3),
        (1199.4, 84.5, 176.8),
        (1741.8, 118.7, 258.7),
        (1259.8, 62.4, 187.3),
    ),
    "v2": ((455.5, 34.1, 49.7), (822.8, 55.1, 88.4), (1190.8, 75.5, 129.4), (860.9, 31.2, 93.6)),
    "v3": ((349.7, 25.8, 24.8), (634.6, 40.3, 44.2), (915.2, 54.0, 64.7), (661.5, 15.6, 46.8)),
    "v4": ((445.2, 23.8, 33.1), (804.4, 36.7, 58.9), (1163.8, 48.6, 86.2), (841.4, 31.2, 62.4)),
    "v5": ((445.2, 23.8, 33.1), (804.4, 36.7, 58.9), (1163.8, 48.6, 86.2), (841.4, 31.2, 62.4)),
}


def _product(ring: Ring, count: Count, bound: int | None = None) -> Experiment:
    return Experiment(PolyWork(ring=ring.shape, n=ring.n, q=ring.q, b_bound=bound), count)


def _kem(operation: Operation, name: str, count: Count) -> Experiment:
    return Experiment(read_work({"operation": operation, "algorithm": name}), count)


def _antognazza() -> Iterator[Figure]:
    def product(table: Table, engine: str, name: str, count: Count, cycles: int) -> Figure:
        experiment = _product(find_algorithm(name).ring, count, bound=_XNET_TABLE_3[name][0])
        return Figure(table, engine, _NTRU_SETS.get(name, name), experiment, cycles)

    table = Table(_ANTOGNAZZA, "Table 3", "one product, with its transfers")
    for column, engine in enumerate(_XNET_DESIGNS):
        for name, (_, *cycles) in _XNET_TABLE_3.items():
            if column < len(cycles):
                yield product(table, engine, name, Count.ALL, cycles[column])

    table = Table(_ANTOGNAZZA, "Table 4", "one product, without transfers")
    for engine, name, printed in _XNET_TABLE_4:
        yield product(table, engine, name, Count.MULTIPLY, printed)

    table = Table(
        _ANTOGNAZZA, "Tables 1 and 3", "a whole operation, which it counts as 12 products"
    )
    encaps = _kem(Operation.ENCAPS, "Kyber768", Count.ALL)
    yield Figure(table, "xnet:paper", "Kyber768 encaps", encaps, 12 * 583, derived=True)


def _harris() -> Iterator[Figure]:
    table = Table(_HARRIS, "Table 1", "the kernel, in one product")
    for engine, printed in _HARRIS_TABLE_1.items():
        for bits, cycles in zip(_HARRIS_BITS, printed, strict=True):
            experiment = Experiment(IntegerProduct(bits), Count.KERNEL)
            yield Figure(table, engine, f"{bits} bits", experiment, cycles)

    table = Table(_HARRIS, "Table 2", "a whole operation, which it counts as 2,050 products")
    modexp = Experiment(ModExpWork(bits=1024), Count.ALL)
    yield Figure(table, "mont-scalable", "1024-bit modexp", modexp, 2050 * 1167, derived=True)


def _orourke() -> Iterator[Figure]:
    def cyclic(n: int) -> Experiment:
        return _product(Ring(Shape.CYCLIC, n, 256), Count.KERNEL)

    table = Table(_OROURKE, "Table 2", "the kernel, in one product")
    for n, cycles in _OROURKE_TABLE_2.items():
        if n <= _LONGEST_INTEGER_WORDS:
            label, experiment = f"N = {n}", Experiment(IntegerProduct(8 * n), Count.KERNEL)
        else:
            label, experiment = f"N = {n}, cyclic", cyclic(n)
        yield Figure(table, "mont-compact:paper", label, experiment, cycles)

    # The table prints the time of N = 500. This is what the paper's formula gives for 503.
    table = Table(_OROURKE, "Table 3", "the kernel, in NTRU's product")
    yield Figure(table, "mont-compact:paper", "N = 503, cyclic", cyclic(503), 508_031, derived=True)


def _xu() -> Iterator[Figure]:
    ring = Ring(Shape.NEGACYCLIC, 512, 12289)
    table = Table(_XU, "Table 2", "one transform")
    yield Figure(table, "ntt:l-ntt", "L-NTT", _product(ring, Count.FORWARD), 2412)
    yield Figure(table, "ntt:paper", "H-NTT", _product(ring, Count.FORWARD), 1224)
    table = Table(_XU, "Table 4", "one product, without transfers")
    yield Figure(table, "ntt:paper", "N = 512", _product(ring, Count.COMPUTE), 3120)


def _lee() -> Iterator[Figure]:
    table = Table(_LEE, "Table 3", "one operation, without transfers")
    operations = (Operation.KEYGEN, Operation.ENCAPS, Operation.DECAPS)
    for version, printed in _LEE_TABLE_3.items():
        for (name, short_name), times in zip(_NTRU_SETS.items(), printed, strict=True):
            for operation, microseconds in zip(operations, times, strict=True):
                label, experiment = (
                    f"{short_name} {operation}",
                    _kem(operation, name, Count.COMPUTE),
                )
                yield Figure(
                    table, f"ntru:{version}", label, experiment, round(1000 * microseconds)
                )


FIGURES = (*_antognazza(), *_harris(), *_orourke(), *_xu(), *_lee())

_HEADLINE_WORDS = {
    ("xnet:paper", "Kyber768 encaps"): "Kyber768 encapsulation",
    ("mont-scalable", "1024-bit modexp"): "1024-bit modexp",
    ("mont-compact:paper", "N = 128"): "1024-bit product, kernel only",
    ("mont-compact:paper", "N = 503, cyclic"): "NTRU product, N = 503, kernel only",
    ("ntt:paper", "N = 512"): "Product, N = 512, without transfers",
    ("ntru:v5", "hps2048509 decaps"): "hps2048509 decapsulation, without transfers",
}
HEADLINES = {
    figure: words
    for figure in FIGURES
    if (words := _HEADLINE_WORDS.get((figure.engine, figure.label)))
}
"""The figures that sum the papers up, each with words that need no caption."""


def figures_for(engine: str, table: str) -> list[Figure]:
    """One design's part of a table, such as `figures_for("xnet:paper", "Table 3")`."""
    return [figure for figure in FIGURES if (figure.engine, figure.table.name) == (engine, table)]


def figures_of_papers(names: Sequence[str]) -> list[Figure]:
    """A paper goes by its core's name or its first author's. No names choose them all."""
    by_core = {figure.core: figure.table.paper for figure in FIGURES}
    by_author = {paper.split()[0].replace("'", "").lower(): paper for paper in by_core.values()}
    find = Names("paper", by_core | by_author).find
    papers = {find(name.replace("'", "").replace("’", "")) for name in names}
    return [figure for figure in FIGURES if not papers or figure.table.paper in papers]
