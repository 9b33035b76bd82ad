"""What the tests of tokens, TLS and origins share."""

import hashlib
import json
import re
import time

import httpx
from click.testing import CliRunner

from ringmill.cli import main
from tests.support.waiting import wait_until

MODEXP = {"base": 4, "exponent": 13, "modulus": 497}


def request(server, path, body=None, *, token=None, headers=(), verify=False):
    """On a connection of its own. With a body it is a POST."""
    headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
    method = "POST" if body else "GET"
    return httpx.request(
        method, server.url + path, json=body, headers=headers, verify=verify, trust_env=False
    )


def admin_status(server, path):
    url = re.search(r"Admin (\S+)", server.banner)[1]
    return httpx.get(url + path, trust_env=False).status_code


def command_line(server, *arguments, **variables):
    variables = {"RINGMILL_TARGET": server.target, "RINGMILL_TOKEN": None} | variables
    return CliRunner(env=variables).invoke(main, list(map(str, arguments)), catch_exceptions=False)


def token_table(name, token, **limits):
    fields = {"name": name, "sha256": hashlib.sha256(token.encode()).hexdigest(), **limits}
    return "[[tokens]]\n" + "".join(f"{key} = {json.dumps(fields[key])}\n" for key in fields)


def save(path, text):
    """In one step, as an operator should."""
    draft = path.with_suffix(".draft")
    draft.write_text(text)
    draft.replace(path)


def let_files_be_noticed():
    time.sleep(1.05)


def events(server, name, at_least=0, **fields):
    """Waits for so many that have these fields. Every line must be JSON, save gRPC's own."""

    def find():
        lines = server.log().rpartition("\n")[0].splitlines()
        logged = [json.loads(line) for line in lines if not re.match(r"[IWE]\d{4} |WARN", line)]
        return [event for event in logged if (fields | {"event": name}).items() <= event.items()]

    wait_until(lambda: len(find()) >= at_least)
    return find()
