"""A user's own core, as a plug-in: it has its own units, a known cost, and two bugs."""

import shutil
import time

from ringmill_accel import (
    Engine,
    EngineFaultError,
    EngineInfo,
    EngineKind,
    HardwareCost,
    Operation,
    Step,
)

FAULTS_ON = 0xC0FFEE
WRONG_ON = 0xBAD


class Homemade(Engine):
    info = EngineInfo(
        "homemade",
        "",
        (Operation.MODEXP,),
        kind=EngineKind.RTL,
        clock_mhz=50,
        units=("abacus", "slide_rule"),
    )

    def modexp(self, items, call):
        for _ in items:
            call.raise_if_cancelled()
            time.sleep(0.05)
        if items[0].base == FAULTS_ON:
            raise EngineFaultError("a bead is stuck")
        n = len(items)
        call.hardware = HardwareCost(
            cycles=1000 * n,
            clock_mhz=self.info.clock_mhz,
            simulator_us=40_000 * n,
            units={"abacus": 750 * n, "slide_rule": 500 * n},
            steps=(Step("load", n, 100 * n), Step("ponder", n, 900 * n)),
        )
        for item in items:
            result = pow(item.base, item.exponent, item.modulus) ^ (item.base == WRONG_ON)
            yield result.to_bytes((item.modulus.bit_length() + 7) // 8)


def register(site, name, entry_point):
    """Makes a module in the folder `site` a plug-in, for a server with that on its path."""
    (metadata := site / f"{name}-1.dist-info").mkdir()
    (metadata / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(f"[ringmill.engines]\n{name} = {entry_point}\n")


def install(site):
    shutil.copy(__file__, site)
    register(site, "homemade", "homemade:Homemade")
    return site
