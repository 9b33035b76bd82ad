"""`lab trace`: what a core does in each cycle of one operation."""
