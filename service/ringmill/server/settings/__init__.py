"""The server's settings. Each has the name of its flag."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError
from pydantic_core import ErrorDetails

from ringmill import constants
from ringmill.keys.database import Location
from ringmill.server.settings.access import AccessSettings, AnyCase, TokenSettings
from ringmill.server.settings.rules import OneOrMore, RouteRule, ShadowRule
from ringmill_accel import InvalidArgumentError
from ringmill_accel.toml import explain_value, read_toml, respell

_Port = Annotated[int, Field(ge=0, le=65535)]
_Text = Annotated[str, Field(min_length=1)]
_Clock = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Seconds = Annotated[int, Field(ge=1, le=7 * 24 * 3600)]


class Settings(AccessSettings):
    host: Annotated[str, Field(min_length=1)] = constants.DEFAULT_HOST
    http_port: _Port = constants.DEFAULT_HTTP_PORT
    grpc_port: _Port = constants.DEFAULT_GRPC_PORT
    engine: Annotated[list[str], OneOrMore] = []
    cores: bool = True
    clock_mhz: dict[str, _Clock] = {}
    queue_size: Annotated[int, Field(ge=0)] = constants.DEFAULT_QUEUE_SIZE
    queue_seconds: Annotated[float, Field(gt=0)] = constants.DEFAULT_QUEUE_SECONDS
    in_flight_mib: Annotated[int, Field(ge=64)] = constants.DEFAULT_IN_FLIGHT_MIB
    instances: dict[str, Annotated[int, Field(ge=1, le=256)]] = {}
    routes: list[RouteRule] = []
    shadows: list[ShadowRule] = []
    simulation_seconds: Annotated[float, Field(gt=0)] = constants.DEFAULT_SIMULATION_SECONDS
    allow_test_inputs: bool = False
    data_dir: _Text | None = None
    database_url: Annotated[_Text | None, Field(repr=False)] = None
    master_key_file: _Text | None = None
    require_store: bool = False
    key_engines: Annotated[list[_Text] | None, OneOrMore] = None
    key_cache_size: Annotated[int, Field(ge=0, le=1_000_000)] = constants.DEFAULT_KEY_CACHE_SIZE
    workers: Annotated[int, Field(ge=1, le=256)] = 1
    drain_seconds: Annotated[float, Field(ge=0, le=24 * 3600)] = constants.DEFAULT_DRAIN_SECONDS
    client_timeout_seconds: _Seconds = constants.DEFAULT_CLIENT_TIMEOUT_SECONDS
    http_idle_seconds: _Seconds = constants.DEFAULT_HTTP_IDLE_SECONDS
    connection_age_seconds: _Seconds = constants.DEFAULT_CONNECTION_AGE_SECONDS
    console: bool = True
    log_level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = "info"
    log_requests: bool = False
    slow_seconds: Annotated[float, Field(gt=0)] = constants.DEFAULT_SLOW_SECONDS

    in_file: Annotated[dict[str, Any], Field(repr=False)] = {}
    """What `config` said, as it said it."""
    overridden: frozenset[str] = frozenset()
    """The settings that flags and variables gave."""

    def without_secrets(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"token", "tokens", "database_url", "in_file"})

    @property
    def key_location(self) -> Location:
        return Location(self.data_dir, self.database_url, self.master_key_file)


_FILE_KEYS = [
    name for name in Settings.model_fields if name not in ("config", "in_file", "overridden")
]


def load_settings(config: Path | None, overrides: Mapping[str, Any]) -> Settings:
    """Reads the file, if there is one. `overrides` come from flags and variables, and win."""
    in_file = _read_file(config) if config else {}
    # A pipe cannot be read twice.
    origins = {
        "in_file": in_file,
        "overridden": frozenset(overrides),
        "config": config if config and config.is_file() else None,
    }
    return _validate({**in_file, **overrides, **origins})


def reread_settings(settings: Settings) -> Settings:
    """Those that the server would have if it started now."""
    if not settings.config:
        return settings
    return load_settings(
        settings.config, {name: getattr(settings, name) for name in settings.overridden}
    )


def load_key_location(config: Path | None, overrides: Mapping[str, Any]) -> Location:
    """The file's other settings are left out, since they may need the server's own flags."""
    values = {**(_read_file(config) if config else {}), **overrides}
    names = values.keys() & {field.name for field in fields(Location)}
    return _validate({name: values[name] for name in names}).key_location


def read_tokens(config: Path) -> list[TokenSettings]:
    """The tokens that the file has now."""
    return _validate({"tokens": _read_file(config).get("tokens", [])}).tokens


def _validate(values: Mapping[str, Any]) -> Settings:
    try:
        return Settings(**values)
    except ValidationError as invalid:
        raise InvalidArgumentError("; ".join(map(_explain, invalid.errors()))) from None


def _explain(error: ErrorDetails) -> str:
    problem = explain_value(error)
    return f"setting {'.'.join(map(str, error['loc']))}: {problem}" if error["loc"] else problem


def _read_file(path: Path) -> dict[str, Any]:
    table = read_toml(path)
    try:
        settings = respell(table, _FILE_KEYS, "setting")
    except InvalidArgumentError as error:
        raise InvalidArgumentError(f"cannot use {path}: {error}") from None
    if "token" in settings:
        raise InvalidArgumentError(
            f"cannot use {path}: it must not hold a token; use token_file, or a hash in [[tokens]]"
        )
    return settings
