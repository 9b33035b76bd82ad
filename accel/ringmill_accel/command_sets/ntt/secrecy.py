"""Coefficients are secret. A table of twiddle factors follows from q, which is public."""

from ringmill_accel.command_sets.ntt.programs import LOAD_TABLE
from ringmill_accel.command_sets.secrecy import Secrecy

SECRECY = Secrecy(public_operands=(LOAD_TABLE,))
