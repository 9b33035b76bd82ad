"""Stored keys: their files, their sealing, their database, and their use by name."""
