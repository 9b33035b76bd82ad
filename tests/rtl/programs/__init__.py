"""One module for each command set, named after it, from which test_port.py learns to drive a core.

`description` is the list of words that the core gives for `describe`. A module has:

- `OPCODES`: the command set's own opcodes. All others but `describe` and `wipe` are unknown.
- `sample_program(description, rng)`: a list of `Command`s that uses each of those opcodes, with
  results from an independent model. It must hold after any reset or `wipe`, and leave operands
  behind. The tests run it many times from Python, so keep it to a few thousand cycles.
- `read_back(description)`: packets that bring out everything that the core can have kept.
"""
