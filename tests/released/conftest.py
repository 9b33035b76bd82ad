import pytest

from tests.released.record import releases


@pytest.fixture(scope="session", params=releases(), ids=lambda folder: folder.name)
def release(request):
    """The folder of each release's record."""
    return request.param
