"""`lab prove`: model checking of a core, from its pins. docs/hardware/prove.md explains it."""
