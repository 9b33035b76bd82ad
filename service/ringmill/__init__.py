"""Ringmill's server, client and command line."""
