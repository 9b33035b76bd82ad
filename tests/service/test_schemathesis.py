"""No request that schemathesis derives from the OpenAPI description gets a 5xx."""

import uuid

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from tests.support.examples import with_stored_key
from tests.support.servers import running_server

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("schemathesis")]

CASES_PER_OPERATION = 40


def grafts(example, generated):
    """The example, with one value at a time, at any depth, replaced by the generated one.

    A wholly generated request seldom gets past the check of its first field.
    """
    if isinstance(example, dict) and isinstance(generated, dict):
        for name, value in generated.items():
            yield from (example | {name: graft} for graft in grafts(example.get(name), value))
    elif isinstance(example, list) and isinstance(generated, list) and example and generated:
        yield from ([*example, graft] for graft in grafts(example[0], generated[0]))
    else:
        yield generated


def stored_key(session, operation):
    """The path's parameters for a new key, in the state that the operation needs."""
    name, url = uuid.uuid4().hex, f"{operation.schema.config.base_url}/v1/keys"
    session.post(url, json={"name": name, "algorithm": "ML-KEM-768"}).raise_for_status()
    if operation.path.endswith("{version}/purge"):
        session.post(f"{url}/{name}/rotate").raise_for_status()
        session.post(f"{url}/{name}/versions/1/disable").raise_for_status()
    elif operation.path.endswith("/purge"):
        session.delete(f"{url}/{name}").raise_for_status()
    return {"name": name} | ({"version": 1} if "{version}" in operation.path else {})


def working_example(session, operation):
    media = operation.definition.raw.get("requestBody", {}).get("content", {})
    example = media.get("application/json", {}).get("example")
    if not example or "key" not in example.get("items", [example])[0]:
        return example
    url = operation.schema.config.base_url
    return with_stored_key(
        lambda path, body: session.post(url + path, json=body), operation.path, example
    )


def fuzz(session, operation, engines):
    """Returns the statuses that the operation answered with."""
    statuses = set()
    example = working_example(session, operation)
    cases = st.one_of(*(operation.as_strategy(mode) for mode in schemathesis.GenerationMode))

    @seed(7)
    @settings(
        max_examples=CASES_PER_OPERATION,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.sampled_from(engines))
    def send(case, engine):
        if "{name}" in operation.path and engine:
            case.path_parameters = stored_key(session, operation)
        bodies = [case.body]
        if example:
            bodies += grafts(example | engine, case.body)
            if isinstance(case.body, dict):  # Its optional fields, on required ones that are valid.
                bodies.append(case.body | example | engine)
        for case.body in bodies:
            response = case.call(session=session, timeout=60)
            assert response.status_code < 500, case.as_curl_command()
            statuses.add(response.status_code)

    send()
    return statuses


def test_no_request_gets_a_server_error():
    with (
        running_server("--allow-test-inputs", "--simulation-seconds", 1) as server,
        requests.Session() as session,
    ):
        session.trust_env = False
        schema = schemathesis.openapi.from_dict(session.get(f"{server.url}/openapi.json").json())
        schema.config.update(base_url=server.url)
        listed = session.get(f"{server.url}/v1/engines").json()["engines"]
        engines = [{}, *({"engine": engine["name"]} for engine in listed)]

        operations = [result.ok() for result in schema.get_all_operations()]
        assert operations
        for operation in operations:
            statuses = fuzz(session, operation, engines)
            assert 200 in statuses, f"{operation.label} refused every request: {statuses}"
