"""The metrics and the log."""
