"""Coefficients are secret. The operand of `configure` follows from q, which is public."""

from ringmill_accel.command_sets.ring.programs import CONFIGURE
from ringmill_accel.command_sets.secrecy import Secrecy

SECRECY = Secrecy(public_operands=(CONFIGURE,))
