"""`lab area`: what Yosys makes of a design."""
