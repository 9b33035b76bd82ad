"""The server's settings. Each has the name of its flag."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ringmill import constants
from ringmill.server.rules import OneOrMore, RouteRule, ShadowRule
from ringmill_accel import InvalidArgumentError
from ringmill_accel.names import Names

_Port = Annotated[int, Field(ge=0, le=65535)]
_Clock = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Seconds = Annotated[int, Field(ge=1, le=7 * 24 * 3600)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    host: Annotated[str, Field(min_length=1)] = constants.DEFAULT_HOST
    http_port: _Port = constants.DEFAULT_HTTP_PORT
    grpc_port: _Port = constants.DEFAULT_GRPC_PORT
    engine: Annotated[list[str], OneOrMore] = []
    clock_mhz: dict[str, _Clock] = {}
    queue_size: Annotated[int, Field(ge=0)] = constants.DEFAULT_QUEUE_SIZE
    queue_seconds: Annotated[float, Field(gt=0)] = constants.DEFAULT_QUEUE_SECONDS
    instances: dict[str, Annotated[int, Field(ge=1, le=256)]] = {}
    routes: list[RouteRule] = []
    shadows: list[ShadowRule] = []
    simulation_seconds: Annotated[float, Field(gt=0)] = constants.DEFAULT_SIMULATION_SECONDS
    allow_test_inputs: bool = False
    workers: Annotated[int, Field(ge=1, le=256)] = 1
    drain_seconds: Annotated[float, Field(ge=0, le=24 * 3600)] = constants.DEFAULT_DRAIN_SECONDS
    client_timeout_seconds: _Seconds = constants.DEFAULT_CLIENT_TIMEOUT_SECONDS
    connection_age_seconds: _Seconds = constants.DEFAULT_CONNECTION_AGE_SECONDS


_find_setting = Names("setting", {name: name for name in Settings.model_fields}).find


def load_settings(config: Path | None, overrides: Mapping[str, Any]) -> Settings:
    """Reads the file, if there is one. `overrides` come from flags and variables, and win."""
    try:
        return Settings(**{**(_read_file(config) if config else {}), **overrides})
    except ValidationError as invalid:
        problems = (
            f"setting {'.'.join(map(str, error['loc']))}: {error['msg'].lower()}"
            for error in invalid.errors()
        )
        raise InvalidArgumentError("; ".join(problems)) from None


def _read_file(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        settings = {_find_setting(key): value for key, value in table.items()}
    except (OSError, ValueError, InvalidArgumentError) as error:
        raise InvalidArgumentError(f"cannot use {path}: {error}") from None
    if len(settings) < len(table):
        raise InvalidArgumentError(f"cannot use {path}: it has two spellings of one setting")
    return settings
