"""`lab size`: how many cores some traffic needs."""
