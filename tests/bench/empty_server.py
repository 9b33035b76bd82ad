"""The service's peer: gRPC and FastAPI on Ringmill's loop and options, with empty handlers.

Each framework parses an encapsulation request and serialises a fixed reply of the real size.
"""

import base64
import gc
import socket

import grpc
import uvicorn
import uvloop
from fastapi import FastAPI
from pydantic import BaseModel

from ringmill.server.front.rpc import grpc_options
from ringmill.server.settings import Settings
from ringmill.v1 import kem_pb2, kem_pb2_grpc

SECRETS = {"ciphertext": bytes(1088), "shared_secret": bytes(32)}
REPORT = {"engine": "software", "queue_us": 0.0, "wall_us": 12.3}


class EncapsRequest(BaseModel):
    algorithm: str
    public_key: str


class EncapsResponse(BaseModel):
    ciphertext: str
    shared_secret: str
    report: dict[str, str | float]


RPC_REPLY = kem_pb2.EncapsResponse(report=REPORT, **SECRETS)
REST_REPLY = EncapsResponse(
    report=REPORT, **{name: base64.b64encode(value) for name, value in SECRETS.items()}
)
app = FastAPI()


@app.post("/v1/kem/encaps")
async def encaps(request: EncapsRequest) -> EncapsResponse:
    return REST_REPLY


class KemService(kem_pb2_grpc.KemServiceServicer):
    async def Encaps(self, request, context):  # noqa: N802
        return RPC_REPLY


async def serve():
    rpc = grpc.aio.server(options=grpc_options(Settings()))
    kem_pb2_grpc.add_KemServiceServicer_to_server(KemService(), rpc)
    grpc_port = rpc.add_insecure_port("127.0.0.1:0")
    await rpc.start()
    config = uvicorn.Config(
        app,
        http="httptools",
        ws="none",
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_config=None,
    )
    gc.freeze()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(f"REST http://127.0.0.1:{listener.getsockname()[1]}")
        print(f" gRPC 127.0.0.1:{grpc_port}", flush=True)
        await uvicorn.Server(config).serve([listener])


if __name__ == "__main__":
    uvloop.run(serve())
