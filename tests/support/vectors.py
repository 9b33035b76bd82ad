"""The full known-answer files, which are not part of the repository."""

import json
import os
from functools import cache
from pathlib import Path

import pytest

from tests.support import ROOT

VECTORS = Path(os.environ.get("RINGMILL_TEST_VECTORS", ROOT.parent / "shared" / "vectors"))


@cache
def load(relative_path):
    """Reads one file of vectors, or skips the test where there are none."""
    if not VECTORS.is_dir():
        pytest.skip("the full vectors are not on this machine")
    return json.loads((VECTORS / relative_path).read_text())
