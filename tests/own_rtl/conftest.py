import pytest

from tests.support.designs import copy_fickle


@pytest.fixture
def manifest(tmp_path):
    """Of a copy of the fickle core, in a folder whose name Verilator would misread."""
    return copy_fickle(tmp_path / "my $HOME core")
