"""`python -m ringmill`."""

from ringmill.cli import main

main(prog_name="ringmill")
