"""Which engine runs a request, and when."""
