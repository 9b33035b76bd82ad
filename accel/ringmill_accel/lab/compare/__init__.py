"""`lab compare` and `lab sweep`: one kind of work on many engines, or on many designs of one."""
