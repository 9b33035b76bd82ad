"""Uses a server with mutual TLS, as an application that has only the client would."""

import asyncio
import sys

from ringmill import AsyncClient, Client, Tls
from ringmill.v1 import arithmetic_pb2_grpc, kem_pb2

target, *files = sys.argv[1:]


async def decapsulate(seed, ciphertext):
    async with AsyncClient(target, tls=Tls(*files), timeout=60) as client:
        return await client.decaps("ML-KEM-768", seed, ciphertext)


with Client(target, tls=Tls(*files), timeout=60) as client:
    keys = client.keygen("ML-KEM-768")
    sent = client.encaps("ML-KEM-768", keys.public_key)
    print(client.modexp(4, 13, 497).value)
print(asyncio.run(decapsulate(keys.seed, sent.ciphertext)).shared_secret == sent.shared_secret)
print(
    kem_pb2.KeyGenRequest.DESCRIPTOR.full_name, arithmetic_pb2_grpc.ArithmeticServiceStub.__name__
)
