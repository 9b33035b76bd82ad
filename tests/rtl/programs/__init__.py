"""Programs for the command sets that the lab has none for. `Programs` says what a module holds."""
