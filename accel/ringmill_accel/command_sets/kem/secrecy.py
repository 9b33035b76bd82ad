"""Every operand is taken to be secret. A manifest's `public_signals` can release a public key's."""

from ringmill_accel.command_sets.secrecy import Secrecy

SECRECY = Secrecy()
