"""Lets a command that `timeout` or a scheduler ends clean up after itself."""

import signal

import click


def clean_up_on_sigterm() -> None:
    """SIGTERM then unwinds the command, which removes its drafts and stops a synthesis."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, earlier))
