"""Marks for tests that only some builds can run."""

import pytest

from ringmill_accel import installed

needs_rtl = pytest.mark.skipif(not installed.MODELS.exists(), reason="built with RTL=0")
