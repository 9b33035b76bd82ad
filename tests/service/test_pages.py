"""How the console and /docs are served. tests/console has them in a browser."""

import re

from tests.support.access import request
from tests.support.servers import software_server


def test_the_console_is_small_has_a_strict_policy_and_its_address_is_printed(server):
    assert f"Console {server.url}/\n" in server.banner
    page = request(server, "/")
    policy = page.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy

    sizes, waiting = {}, re.findall(r'"console/([\w.]+)"', page.text)
    while waiting:
        part = request(server, f"/console/{(name := waiting.pop())}").raise_for_status()
        assert part.headers["Content-Type"].startswith(("text/javascript", "text/css"))
        sizes[name] = len(part.content)
        waiting += set(re.findall(r'from "\./(.*)"', part.text)) - sizes.keys()
    assert len(sizes) == 8
    assert len(page.content) + sum(sizes.values()) < 50_000


def test_without_the_console_docs_are_still_there_and_need_no_token():
    with software_server("--no-console", env={"RINGMILL_TOKEN": "sesame"}) as server:
        assert "Console" not in server.banner
        assert request(server, "/", token="sesame").status_code == 404
        page = request(server, "/docs").raise_for_status().text
        for path in ["openapi.json", *re.findall(r'(?:src|href)="(.*?)"', page)]:
            assert request(server, f"/{path}").status_code == 200
