import pytest

from ringmill_accel import _native
from ringmill_accel.engines.software import SoftwareEngine


@pytest.fixture(scope="session", params=_native.instruction_sets())
def every_isa(request):
    """The software engine, on each instruction set that this machine has."""
    return SoftwareEngine(request.param)
