"""The errors of engines and of the service. No message repeats a secret."""

from typing import Self


class RingmillError(Exception):
    """A refusal or a failure. `field` names the request's field that is to blame, if one is."""

    request_id: str = ""
    """Finds a client's request in the server's log. It is empty if no id is known."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.field = field

    def detached(self) -> Self:
        """For keeping as a value: its traceback would keep a whole request's bytes alive."""
        self.__context__ = self.__cause__ = None
        return self.with_traceback(None)


class InvalidArgumentError(RingmillError):
    """No engine could do this request as it stands."""


class UnsupportedError(RingmillError):
    """The request is valid, but this engine cannot do it."""


class TooLargeError(RingmillError):
    """The request is past a stated limit of size."""


class CancelledError(RingmillError):
    """The call's cancellation flag was raised."""


class EngineFaultError(RingmillError):
    """The engine itself failed: a core hung, or broke its protocol."""
