"""Tools for hardware architects. They need no server, and some need the extra `ringmill[lab]`."""
