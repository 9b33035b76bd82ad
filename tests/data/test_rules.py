"""Routes, shadows, tokens, metrics and the audit log, as they apply to the data calls."""

import pytest

from ringmill import Client, InvalidArgumentError, PermissionDeniedError
from tests.support.access import events, token_table
from tests.support.builds import needs_rtl
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import failure_to_start, running_server

pytestmark = [needs_rtl, pytest.mark.xdist_group("data rules")]

RULES = """
[[routes]]
operations = "decaps"
algorithms = "ML-KEM-512"
engines = ["ntt"]

[[routes]]
operations = "encrypt"
algorithms = "ML-KEM-512"
engines = ["mlkem"]

[[shadows]]
engine = "xnet"
share = 1
algorithms = "X-Wing"
"""
TOKENS = {
    "writer": ["Encrypt", "rewrap"],
    "sly": ["encaps", "decaps", "hpke-open"],
    "reader": ["decrypt", "decaps", "hpke_open"],
}


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    config = tmp_path_factory.mktemp("rules") / "ringmill.toml"
    tables = (token_table(name, name, operations=allowed) for name, allowed in TOKENS.items())
    config.write_text(RULES + "".join(tables))
    with running_server("--config", config, env={"RINGMILL_TOKEN": "owner"}) as server:
        yield server


@pytest.fixture(scope="module")
def owner(ruled):
    with Client(ruled.target, token="owner") as client:
        yield client


def test_a_rule_matches_a_step_by_either_name(owner):
    owner.create_key("routed", "ML-KEM-512")
    sealed = owner.encrypt("routed", b"text")
    assert sealed.report.engine == "mlkem"
    assert owner.encaps(key="routed").report.engine == "software"
    opened = owner.decrypt("routed", sealed.ciphertext)
    assert (opened.plaintext, opened.report.engine) == (b"text", "ntt")
    moved = owner.rewrap("routed", sealed.ciphertext).report
    assert (moved.engine, moved.cycles) == ("ntt+software", opened.report.cycles)


def test_each_step_is_shadowed_and_counted(ruled, owner):
    owner.create_key("shadowed", "X-Wing")
    labels = {"algorithm": "X-Wing", "result": "match"}
    wait_for(ruled, 1, "shadow_replays_total", operation="keygen", **labels)
    sealed = owner.encrypt("shadowed", b"text")
    wait_for(ruled, 1, "shadow_replays_total", operation="encaps", **labels)
    owner.decrypt("shadowed", sealed.ciphertext)
    wait_for(ruled, 1, "shadow_replays_total", operation="decaps", **labels)
    owner.batch_rewrap("shadowed", [sealed.ciphertext] * 3)

    scrape = Scrape(ruled)
    for operation in ("encrypt", "decrypt", "rewrap"):
        assert scrape.total("requests_total", operation=operation, algorithm="X-Wing") == 1
    for operation in ("encaps", "decaps"):
        assert scrape.total("operations_total", operation=operation, algorithm="X-Wing") == 4
    assert scrape.total("shadow_mismatches_total") == 0


def test_the_log_and_the_metrics_do_not_say_why_a_decryption_failed(ruled, owner):
    kem = "MLKEM768-P256"
    owner.create_key("probed", kem)
    good = owner.encrypt("probed", b"a private matter", b"a context").ciphertext
    probes = [(good, b"another"), (good[:100], b"a context"), (b"", b"a context")]
    for place in (0, 9, -40, -20, -1):  # The format, the lattice, the curve, the data and the tag.
        changed = bytearray(good)
        changed[place] ^= 1
        probes.append((bytes(changed), b"a context"))

    def counters():
        samples = Scrape(ruled).samples
        return {
            (sample.name, *sample.labels.values()): sample.value
            for sample in samples
            if sample.labels.get("algorithm") == kem and "seconds" not in sample.name
        }

    changes = []
    for probe in probes:
        before = counters()
        with pytest.raises(InvalidArgumentError):
            owner.decrypt("probed", *probe)
        changes.append({name: n - before.get(name, 0) for name, n in counters().items()})
    assert any(changes[0].values())
    assert changes == [changes[0]] * len(probes)

    lines = events(ruled, "key_use_failed", len(probes), key="probed")
    lines = [line | {"time": 0, "request_id": 0} for line in lines]
    assert lines == [lines[0]] * len(probes)
    assert (lines[0]["operation"], lines[0]["version"]) == ("decrypt", 1)
    assert "private matter" not in ruled.log()
    assert "a context" not in ruled.log()


def test_a_token_runs_only_its_operations(ruled, owner):
    owner.create_key("limited", "ML-KEM-768")
    with Client(ruled.target, token="writer") as writer:
        sealed = writer.encrypt("limited", b"text")
        moved = writer.batch_rewrap("limited", [sealed.ciphertext]).results[0]
        assert writer.get_key("limited").version == 1
        for forbidden in (
            lambda: writer.decrypt("limited", sealed.ciphertext),
            lambda: writer.batch_decrypt("limited", [sealed.ciphertext]),
            lambda: writer.encaps(key="limited"),
            lambda: writer.modexp(2, 3, 11),
            lambda: writer.rotate_key("limited"),
        ):
            with pytest.raises(PermissionDeniedError):
                forbidden()
    assert owner.decrypt("limited", moved.ciphertext).plaintext == b"text"
    assert len(events(ruled, "refused", 5, caller="writer")) == 5


def test_without_decrypt_no_other_call_opens_a_record(ruled, owner):
    key = owner.create_key("guarded", "ML-KEM-768")
    message = owner.encrypt("guarded", b"text").ciphertext[9:]
    enc, suite = message[:1088], ("hkdf_sha256", "aes256gcm")
    singles = (
        lambda client: client.decaps(key="guarded", key_version=1, ciphertext=enc),
        lambda client: client.decaps(key="guarded", fingerprint=key.fingerprint, ciphertext=enc),
        lambda client: client.hpke_open("guarded", 1, *suite, message),
    )
    batches = (
        lambda client: client.batch_decaps_by_key([("guarded", 1, enc)]),
        lambda client: client.batch_hpke_open("guarded", 1, *suite, [message]),
    )

    def only_result(batch, client):
        [result] = batch(client).results
        if isinstance(result, Exception):
            raise result

    with Client(ruled.target, token="sly") as sly, Client(ruled.target, token="reader") as reader:
        for call in (
            *singles,
            *(lambda c, batch=batch: only_result(batch, c) for batch in batches),
        ):
            call(reader)
            with pytest.raises(PermissionDeniedError, match="may not run decrypt"):
                call(sly)

        # What cannot open a record is left to it.
        with pytest.raises(InvalidArgumentError, match="does not open"):
            sly.hpke_open("guarded", 1, "HKDF-SHA256", "ChaCha20-Poly1305", message)
        owner.create_key("no-records", "Saber")
        sent = sly.encaps(key="no-records")
        received = sly.decaps(key="no-records", key_version=1, ciphertext=sent.ciphertext)
        assert received.shared_secret == sent.shared_secret


def test_a_misspelt_operation_stops_the_start(tmp_path):
    config = tmp_path / "ringmill.toml"
    config.write_text(token_table("app", "secret", operations=["decript"]))
    assert "decript" in failure_to_start("--config", config)
