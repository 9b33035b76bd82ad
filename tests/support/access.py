"""What the tests of tokens, TLS and origins share."""

import hashlib
import json
import re
import time

import httpx
from click.testing import CliRunner

from ringmill.cli import main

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


def events(server, name):
    """Every line of the log must be JSON, save those of gRPC's own C library."""
    lines = [line for line in server.log().splitlines() if not re.match(r"[IWE]\d{4} |WARN", line)]
    return [event for event in map(json.loads, lines) if event["event"] == name]
