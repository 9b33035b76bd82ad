"""What another process has used, on Linux."""

import ctypes
import time
from pathlib import Path


def cpu_seconds(pid):
    """Of all its threads, in user space and in the kernel."""
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value)


def resident_bytes(pid):
    return _status_bytes(pid, "VmRSS")


def peak_bytes(pid):
    return _status_bytes(pid, "VmHWM")


def _status_bytes(pid, name):
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(status.partition(f"{name}:")[2].split()[0])
