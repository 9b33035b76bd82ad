"""A plug-in that reports a cost, so that a core's metrics appear even in a build with no cores."""

from ringmill_accel import Engine, EngineInfo, EngineKind, HardwareCost, Operation, Step


class Costed(Engine):
    info = EngineInfo(
        "costed", "", (Operation.MODEXP,), kind=EngineKind.RTL, clock_mhz=1, units=("multiplier",)
    )

    def modexp(self, items, call):
        call.hardware = HardwareCost(9, 1, 1, {"multiplier": 5}, (Step("multiply", 1, 9),))
        return [
            pow(item.base, item.exponent, item.modulus).to_bytes(-(-item.modulus.bit_length() // 8))
            for item in items
        ]
