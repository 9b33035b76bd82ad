"""Who may use a stored key, and on which engines."""

import pytest

from ringmill import Client, PermissionDeniedError, UnsupportedError
from ringmill.server.roster import ships_with_ringmill
from tests.support.access import token_table
from tests.support.servers import running_server

KEM = "ML-KEM-768"
TOKENS = {
    "admin": {"role": "manage"},
    "shop-admin": {"role": "manage", "keys": ["shop-*"]},
    "shop": {"keys": ["shop-*"]},
}
RULES = """
key_engines = ["Software"]

[[routes]]
engines = ["pyca", "software"]

"""

pytestmark = pytest.mark.xdist_group("key-policy")


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    config = tmp_path_factory.mktemp("policy") / "ringmill.toml"
    tokens = (token_table(name, name, **limits) for name, limits in TOKENS.items())
    config.write_text(RULES + "".join(tokens))
    with running_server("--config", config) as server:
        with Client(server.target, token="admin") as admin:
            admin.create_key("shop-1", KEM)
            admin.create_key("payroll", KEM)
        yield server


def test_a_token_reaches_only_its_keys(guarded):
    with (
        Client(guarded.target, token="shop") as user,
        Client(guarded.target, token="shop-admin") as manager,
    ):
        assert [key.name for key in user.list_keys()] == ["shop-1"]
        used, refused = user.batch_encaps_by_key(["shop-1", "payroll"]).results
        assert isinstance(refused, PermissionDeniedError)
        (received,) = user.batch_decaps_by_key([("shop-1", 1, used.ciphertext)]).results
        assert received.shared_secret == used.shared_secret

        for client, name in ((user, "shop-1"), (manager, "payroll"), (manager, "absent")):
            for change in (
                client.rotate_key,
                client.delete_key,
                client.restore_key,
                client.purge_key,
            ):
                with pytest.raises(PermissionDeniedError):
                    change(name)
            with pytest.raises(PermissionDeniedError):
                client.create_key(f"{name}.2", KEM)
            with pytest.raises(PermissionDeniedError):
                client.reseal_keys()
            with pytest.raises(PermissionDeniedError):
                client.get_key("payroll")
        assert manager.rotate_key("shop-1").version == 2


def test_a_stored_key_stays_on_the_key_engines(guarded):
    with Client(guarded.target, token="admin") as admin:
        sent = admin.encaps(key="payroll")
        stored = {"key": "payroll", "key_version": 1, "ciphertext": sent.ciphertext}
        assert admin.decaps(**stored).report.engine == "software"
        with pytest.raises(UnsupportedError, match="key_engines are: software"):
            admin.decaps(**stored, engine="pyca")
        assert admin.encaps(KEM, admin.get_key("payroll").public_key).report.engine == "pyca"


def test_no_other_packages_engine_is_trusted_by_default():
    assert all(map(ships_with_ringmill, ["software", "pyca", "xnet", "xnet:paper"]))
    assert not any(map(ships_with_ringmill, ["moody", "xnet2"]))
