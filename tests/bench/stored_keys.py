"""Times decapsulation by name beside the same with the key in the request."""

import random
import time
from functools import partial
from statistics import median

from ringmill import Client
from tests.servers import running_server

KEM = "ML-KEM-768"
BATCH = 64


def medians(calls, rounds):
    """In microseconds. The calls take turns in a random order, so that noise falls on all alike."""
    times = [[] for _ in calls]
    turns = list(zip(calls, times, strict=True))
    for _ in range(rounds):
        random.shuffle(turns)
        for call, taken in turns:
            start = time.perf_counter()
            call()
            taken.append(1e6 * (time.perf_counter() - start))
    return [round(median(taken)) for taken in times]


def main():
    with running_server() as server, Client(server.target) as client:
        pair = client.keygen(KEM)
        client.import_key("bench", KEM, private_key=pair.seed)
        sent, forms = client.encaps(key="bench").ciphertext, (pair.private_key, pair.seed)
        singles = [
            partial(client.decaps, key="bench", key_version=1, ciphertext=sent),
            *(partial(client.decaps, KEM, key, sent) for key in forms),
        ]
        batches = [
            partial(client.batch_decaps_by_key, [("bench", 1, sent)] * BATCH),
            *(partial(client.batch_decaps, KEM, [(key, sent)] * BATCH) for key in forms),
        ]
        print("µs by name, with the full key, and with the seed")
        print("single:", *medians(singles, 2000))
        print(f"batch of {BATCH}:", *medians(batches, 200))


if __name__ == "__main__":
    main()
