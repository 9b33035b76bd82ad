"""What is derived from the protocol buffers agrees with the engines' items."""

import inspect

import pytest

from ringmill.api.data_items import DataOperation
from ringmill.api.endpoints import DATA_CALLS, ENDPOINTS, OPERATIONS, plain_fields
from ringmill.api.items import item_builder
from ringmill.api.requests import operation_of
from ringmill_accel import Operation

each_operation = pytest.mark.parametrize("endpoint", OPERATIONS, ids=lambda each: each.method.name)


def test_every_operation_has_an_endpoint():
    assert set(map(operation_of, (*OPERATIONS, *DATA_CALLS))) == {*Operation, *DataOperation}


@each_operation
def test_no_field_of_a_request_goes_unread(endpoint):
    read = inspect.signature(item_builder(endpoint)).parameters.keys()
    assert {field.name for field in endpoint.inputs} - {"engine", "algorithm"} == read


@each_operation
def test_a_batch_has_the_fields_of_its_single_call(endpoint):
    single = ENDPOINTS[endpoint.single_name]
    assert {*plain_fields(endpoint.method.input_type), *endpoint.inputs} == {*single.inputs}
    assert endpoint.outputs == single.outputs
