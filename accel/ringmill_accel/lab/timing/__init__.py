"""`lab timing`: a design's highest clock. docs/timing.md has the method."""
