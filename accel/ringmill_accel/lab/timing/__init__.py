"""`lab timing`: a design's highest clock. docs/hardware/timing.md has the method."""
