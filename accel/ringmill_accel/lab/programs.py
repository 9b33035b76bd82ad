"""Packets for each command set, with the replies that an independent model expects.

`programs.NAME` is the programs.py of that command set, and `programs.port` is what they share.
"""

import sys

from ringmill_accel.command_sets import find_programs, port
from ringmill_accel.simulation.manifest import COMMAND_SET_NAMES

for _name, _module in {"port": port, **{n: find_programs(n) for n in COMMAND_SET_NAMES}}.items():
    globals()[_name] = _module
    sys.modules[f"{__name__}.{_name}"] = _module  # type: ignore[assignment]
