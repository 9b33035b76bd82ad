"""Requests that work as they stand, for the OpenAPI description."""

import json
from functools import cache
from string import Template

from ringmill.api.endpoints import ENDPOINTS, Endpoint, Fields, annotation
from ringmill.text import write_base64
from ringmill_accel import Encaps, KeyGen, find_algorithm, open_engine


def example_request(endpoint: Endpoint) -> Fields:
    """A batch has its single call's example twice."""
    text = annotation(ENDPOINTS[endpoint.single_name].method, "example") or "{}"
    example: Fields = json.loads(Template(text).substitute(_exchange()))
    if not endpoint.batch:
        return example
    item = {
        field.name: example.pop(field.name) for field in endpoint.inputs if field.name in example
    }
    return example | {"items": [item, item]}


@cache
def _exchange() -> dict[str, str]:
    """The keys come from a fixed seed, so that every server describes itself alike."""
    engine, kem = open_engine("software"), find_algorithm("ML-KEM-768")
    keys = engine.run([KeyGen(kem, bytes(range(64)))]).only()
    sent = engine.run([Encaps(kem, keys.public_key, bytes(range(32)))]).only()
    return {
        "public_key": write_base64(keys.public_key),
        "private_key": write_base64(keys.seed),
        "ciphertext": write_base64(sent.ciphertext),
    }
