"""The script of the `init` service."""

import re
import stat

import pytest

from tests.deploy.compose import make_secrets

pytestmark = pytest.mark.deploy

INDEPENDENT = ["token", "master-key", "grafana-password", "postgresql-password"]


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_secrets_are_private_unprinted_and_never_the_same(tmp_path_factory):
    made = set()
    for folder in tmp_path_factory.mktemp("one"), tmp_path_factory.mktemp("other"):
        assert not re.search("[0-9a-f]{64}", make_secrets(folder))
        assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o400}
        made |= {(folder / name).read_text() for name in INDEPENDENT}
    assert len(made) == 2 * len(INDEPENDENT)
    assert all(re.fullmatch("[0-9a-f]{64}\n", secret) for secret in made)


def test_a_second_run_changes_nothing(tmp_path):
    make_secrets(tmp_path)
    first = contents(tmp_path)
    assert "Made" not in make_secrets(tmp_path)
    assert contents(tmp_path) == first


def test_a_run_that_was_cut_short_is_completed_with_the_same_password(tmp_path):
    make_secrets(tmp_path)
    first = contents(tmp_path)
    (tmp_path / "pgpass").rename(tmp_path / ".pgpass.draft")
    make_secrets(tmp_path)
    assert contents(tmp_path) == first


def test_only_a_secret_that_was_removed_is_made_anew(tmp_path):
    make_secrets(tmp_path)
    first = contents(tmp_path)
    (tmp_path / "token").unlink()
    make_secrets(tmp_path)
    assert {name for name, text in contents(tmp_path).items() if text != first[name]} == {"token"}
