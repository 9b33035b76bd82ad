"""`lab prove`: model checking of a core, from its pins alone. docs/prove.md explains it."""
