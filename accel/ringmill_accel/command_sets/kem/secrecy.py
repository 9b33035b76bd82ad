"""Every operand counts as secret. RTL can mark what follows a public key as `declassified`."""

from ringmill_accel.command_sets.secrecy import Secrecy

SECRECY = Secrecy()
