"""All that is loaded is secret. The instructions that `run` takes are public."""

from ringmill_accel.command_sets.ntru.programs import RUN
from ringmill_accel.command_sets.secrecy import Secrecy

SECRECY = Secrecy(public_operands=(RUN,))
