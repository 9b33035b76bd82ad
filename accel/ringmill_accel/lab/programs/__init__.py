"""Packets for each command set, with the replies that an independent model expects."""
