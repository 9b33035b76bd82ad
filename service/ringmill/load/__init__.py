"""The load generator behind `ringmill load`."""
