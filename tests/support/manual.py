"""The manual's blocks of code, for the tests that run them."""

import re

from tests.support import ROOT

DOCS = ROOT / "docs"
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [code for tag, code in FENCED.findall(page.read_text()) if tag == language]
