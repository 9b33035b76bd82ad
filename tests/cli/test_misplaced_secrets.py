"""A secret that is given in place of its file's name stays out of the error."""

import subprocess

import pytest

from tests.support.servers import RINGMILL, environment


@pytest.mark.parametrize(
    ("command", "secret"),
    [
        ("engines --token-file", "ringmill_" + "a-B_" * 11),
        ("serve --check --no-cores --master-key-file", "q+/Z" * 10 + "abc="),
        ("serve --check --no-cores --master-key-file", "5f" * 32),
        ("keys import seed", "5f" * 64),
        ("keys import seed", "q+/Z" * 21 + "aQ=="),
    ],
)
def test_the_error_names_the_mistake_and_not_the_secret(command, secret, tmp_path):
    variables = environment({"RINGMILL_DATA_DIR": tmp_path})
    done = subprocess.run(
        [RINGMILL, *command.split(), secret], env=variables, capture_output=True, text=True
    )
    assert "looks like a token or a key" in done.stderr
    assert secret not in done.stdout + done.stderr
