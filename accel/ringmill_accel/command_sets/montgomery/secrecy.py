"""Every operand is secret, the modulus too, and so is the index of `select`: its field `b`."""

from ringmill_accel.command_sets.montgomery.programs import SELECT
from ringmill_accel.command_sets.secrecy import Secrecy

SECRECY = Secrecy(secret_header_bits={SELECT: 0xFF << 24})
