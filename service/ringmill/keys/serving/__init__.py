"""A running worker's use of the store: its cache, and its calls from the event loop."""
