"""Protecting data, with each client."""

import pytest

from ringmill import InvalidArgumentError


@pytest.fixture
def key(client, key_names):
    return client.create_key(next(key_names), "X-Wing").name


def test_a_record_outlives_its_version(client, key):
    sealed = client.encrypt(key, b"a private matter", b"id")
    client.rotate_key(key)
    moved = client.rewrap(key, sealed.ciphertext, b"id")
    client.disable_key_version(key, 1)
    client.purge_key_version(key, 1)
    assert [version.version for version in client.list_key_versions(key)] == [2]

    opened = client.decrypt(key, moved.ciphertext, b"id")
    bare = client.hpke_open(key, 2, "HKDF-SHA256", "AES-256-GCM", moved.ciphertext[9:], b"id")
    assert (opened.plaintext, bare.plaintext) == (b"a private matter",) * 2
    assert (sealed.key_version, moved.key_version, opened.key_version) == (1, 2, 2)
    assert "private" not in f"{opened!r} {bare!r}"


def test_an_item_has_the_batchs_context_or_its_own(client, key):
    sealed = client.batch_encrypt(key, [b"", (b"two", b"own"), (b"three", b"")], b"all").results
    one, two, three = (result.ciphertext for result in sealed)
    assert client.decrypt(key, three).plaintext == b"three"

    first, second, wrong = client.batch_decrypt(key, [one, (two, b"own"), two], b"all").results
    assert (first.plaintext, second.plaintext) == (b"", b"two")
    assert isinstance(wrong, InvalidArgumentError)

    [moved] = client.batch_rewrap(key, [two], b"own").results
    messages = [one[9:], (moved.ciphertext[9:], b"own", b"")]
    opened = client.batch_hpke_open(key, 1, "HKDF-SHA256", "AES-256-GCM", messages, b"all")
    assert [result.plaintext for result in opened.results] == [b"", b"two"]


def test_text_is_not_taken_for_bytes(client, key):
    for call, argument in (
        (lambda: client.encrypt(key, "a private matter"), "plaintext"),
        (lambda: client.encrypt(key, b"", "a private matter"), "context"),
        (lambda: client.batch_encrypt(key, b"a private matter"), "plaintexts"),
    ):
        with pytest.raises(TypeError, match=argument) as refusal:
            call()
        assert "private" not in str(refusal.value)
