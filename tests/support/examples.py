"""Makes the OpenAPI description's examples that name a stored key work on a server."""

import copy
import uuid

HEADER_DIGITS = 12
"""Of base64, before the HPKE message in a ciphertext of `encrypt`."""


def with_stored_key(post, path, example):
    """The example, with a new key and a ciphertext for it. `post` takes a path and a body."""
    key = uuid.uuid4().hex
    algorithm = "P-256" if path.startswith(("/v1/sign", "/v1/ecdh")) else "X-Wing"
    post("/v1/keys", {"name": key, "algorithm": algorithm})
    example = copy.deepcopy(example)
    for item in example.get("items", [example]):
        item["key"] = key
        if "ciphertext" in item:
            sealed = post("/v1/encrypt", {"key": key, "plaintext": "AA=="}).json()["ciphertext"]
            item["ciphertext"] = sealed[HEADER_DIGITS:] if "hpke" in path else sealed
    return example
