"""A server offers the variants that it was started with, and no others."""

import pytest

from ringmill import Client, UnsupportedError
from tests.support.builds import needs_rtl
from tests.support.servers import running_server

pytestmark = needs_rtl


def test_a_variant_is_served_under_any_spelling():
    flags = ["--engine", "xnet:Gamma=1,Lanes=4", "--clock-mhz", "xnet:gamma=1,lanes=4=100"]
    with running_server(*flags) as server, Client(server.target) as client:
        listed = client.engines()[-1]
        assert (listed.name, listed.clock_mhz, listed.algorithms) == (
            "xnet:lanes=4,gamma=1",
            100,
            [],
        )
        assert not listed.clock_timed
        reply = client.poly_multiply(
            "cyclic", 7, [1, 2, 3], [0, 1, 0], engine="XNET:gamma=1, lanes=4"
        )
        assert (reply.result, reply.report.engine) == ([3, 1, 2], listed.name)
        with pytest.raises(UnsupportedError, match="start it with --engine xnet:paper"):
            client.keygen("Saber", engine="xnet:paper")
