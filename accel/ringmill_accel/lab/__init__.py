"""Tools for hardware architects. They need no server, and some need the extra `ringmill[lab]`.

Each folder has a command's measurement, its report and its plot.
"""
