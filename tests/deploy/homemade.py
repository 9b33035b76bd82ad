"""A user's own core, as a plug-in: it has its own units, a known cost, and two bugs."""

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
        time.sleep(0.05)
        if items[0].base == FAULTS_ON:
            raise EngineFaultError("a bead is stuck")
        n = len(items)
        call.hardware = HardwareCost(
            cycles=1000 * n,
            clock_mhz=self.info.clock_mhz,
            simulator_us=40_000,
            units={"abacus": 750 * n, "slide_rule": 500 * n},
            steps=(Step("load", n, 100 * n), Step("ponder", n, 900 * n)),
        )
        for item in items:
            result = pow(item.base, item.exponent, item.modulus) ^ (item.base == WRONG_ON)
            yield result.to_bytes((item.modulus.bit_length() + 7) // 8)
