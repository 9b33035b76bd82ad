"""What only the gRPC port has: health, reflection, and messages that are not ours."""

import grpc
import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from ringmill.v1 import arithmetic_pb2
from tests.support.wire import OPERATIONS, Grpc

SERVICES = {f"ringmill.v1.{name}Service" for name in ("Kem", "Arithmetic", "Engine")}
FIELD_15 = b"\x78\x01"


@pytest.fixture(scope="module")
def channel(server):
    return Grpc(server).channel


@pytest.mark.parametrize("service", ["", *sorted(SERVICES)])
def test_health(channel, service):
    request = health_pb2.HealthCheckRequest(service=service)
    reply = health_pb2_grpc.HealthStub(channel).Check(request)
    assert reply.status == health_pb2.HealthCheckResponse.SERVING


def test_reflection_describes_every_operation(channel):
    database = ProtoReflectionDescriptorDatabase(channel)
    assert set(database.get_services()) >= SERVICES | {"grpc.health.v1.Health"}
    pool = DescriptorPool(database)
    for _, service, method in OPERATIONS.values():
        methods = pool.FindServiceByName(f"ringmill.v1.{service}").methods_by_name
        assert "report" in methods[method].output_type.fields_by_name


@pytest.mark.parametrize(
    ("method", "payload", "words"),
    [
        ("ArithmeticService/ModExp", b"\xff\xff\xff", "not a ringmill.v1.ModExpRequest"),
        ("ArithmeticService/ModExp", b"\x0a\x01\xff", "not a ringmill.v1.ModExpRequest"),
        ("ArithmeticService/ModExp", FIELD_15, "no field number 15"),
        ("EngineService/ListEngines", FIELD_15, "no field number 15"),
    ],
)
def test_an_unreadable_message(channel, method, payload, words):
    with pytest.raises(grpc.RpcError) as refused:
        channel.unary_unary(f"/ringmill.v1.{method}")(payload)
    assert refused.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert words in refused.value.details()


def test_an_unknown_field_spoils_only_its_item(channel):
    item = {"base": b"\0\0\x02", "exponent": b"\x03", "modulus": b"\0\x0b"}
    request = arithmetic_pb2.BatchModExpRequest(items=[item, item])
    request.items[0].MergeFromString(FIELD_15)
    send = channel.unary_unary("/ringmill.v1.ArithmeticService/BatchModExp")
    reply = arithmetic_pb2.BatchModExpResponse.FromString(send(request.SerializeToString()))
    assert reply.results[0].error.code == "INVALID_ARGUMENT"
    assert reply.results[1].result == b"\x08"
