"""The engines' errors. They are defined where a client with no native code can import them."""

from ringmill_common.errors import (
    CancelledError,
    EngineFaultError,
    InvalidArgumentError,
    RingmillError,
    TooLargeError,
    UnsupportedError,
)

__all__ = [
    "CancelledError",
    "EngineFaultError",
    "InvalidArgumentError",
    "RingmillError",
    "TooLargeError",
    "UnsupportedError",
]
