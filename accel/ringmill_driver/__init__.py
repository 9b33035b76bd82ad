"""What a Python driver for a user's RTL is written with. docs/hardware/drivers.md is its manual."""

from ringmill_driver._pins import CoreError
from ringmill_driver.bus import Bus
from ringmill_driver.driver import Curve, Driver, RefusalError
from ringmill_driver.pins import Pins

__all__ = ["Bus", "CoreError", "Curve", "Driver", "Pins", "RefusalError"]
