"""A short check that an installed server works, on each of its engines."""

import httpx

from ringmill import Client


def check_service(server, engines, token=""):
    """`engines` is the list that `ringmill engines --json` gives."""
    with Client(server.target, token=token) as client:
        for engine in engines:
            name, replies = engine["name"], []
            for kem in engine["algorithms"][:1]:
                keys = client.keygen(kem)
                sent = client.encaps(kem, keys.public_key, engine=name)
                received = client.decaps(kem, keys.private_key, sent.ciphertext)
                assert received.shared_secret == sent.shared_secret
                replies.append(sent)
            if "modexp" in engine["operations"]:
                power = client.modexp(3, 65537, 2**255 - 19, engine=name)
                assert power.value == pow(3, 65537, 2**255 - 19)
                replies.append(power)
            assert {reply.report.cycles > 0 for reply in replies} == {engine["kind"] == "rtl"}
    # The description is made from a data file, which a wheel could lack.
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    description = httpx.get(f"{server.url}/openapi.json", headers=headers, trust_env=False).json()
    assert "/v1/kem/encaps" in description["paths"]
