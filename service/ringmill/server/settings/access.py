"""The settings that say who may reach the server."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    model_validator,
)

from ringmill.credentials import hash_token
from ringmill.server.addresses import split
from ringmill.server.settings.rules import OneOrMore, OperationName

_KEY_PATTERN = re.compile(r"[a-z0-9._*?!\[\]-]+")


def _digest(text: str) -> str:
    digest = text.strip().lower()
    if not re.fullmatch(r"[0-9a-f]{64}", digest):
        raise ValueError("give the token's hash as 64 hex digits, as `ringmill token` prints it")
    if digest in (hash_token(""), hash_token("\n")):
        raise ValueError("this is the hash of an empty token")
    return digest


def _key_pattern(pattern: str) -> str:
    if not _KEY_PATTERN.fullmatch(pattern):
        raise ValueError("no key can match it: names have only a-z, 0-9, '.', '_' and '-'")
    return pattern


def _allowed_host(text: str) -> str:
    name, _ = split(text.strip())
    if not re.fullmatch(r"[a-z0-9._:-]+", name):
        raise ValueError("give one whole name, such as kms.example.com")
    return name


_File = Annotated[Path, Field(strict=False)]
AnyCase = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


class TokenSettings(BaseModel):
    """One `[[tokens]]` table."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    name: Annotated[str, Field(min_length=1)]
    sha256: Annotated[str, AfterValidator(_digest)]
    role: Annotated[Literal["use", "manage"], AnyCase] = "use"
    keys: Annotated[list[Annotated[str, AfterValidator(_key_pattern)]], OneOrMore] = ["*"]
    engines: Annotated[list[str] | None, OneOrMore] = None
    operations: Annotated[list[OperationName] | None, OneOrMore] = None


class AccessSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    token: SecretStr | None = None
    token_file: _File | None = None
    tokens: list[TokenSettings] = []
    tls_cert: _File | None = None
    tls_key: _File | None = None
    tls_client_ca: _File | None = None
    admin_port: Annotated[int, Field(ge=0, le=65535)] | None = None
    private_metrics: bool = False
    allowed_host: Annotated[list[Annotated[str, AfterValidator(_allowed_host)]], OneOrMore] = []
    insecure: bool = False
    config: _File | None = None
    """The file that `tokens` is read from again when it changes."""

    @property
    def has_tokens(self) -> bool:
        return self.token is not None or bool(self.token_file or self.tokens)

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.token is not None and self.token_file:
            raise ValueError("RINGMILL_TOKEN and --token-file are both set; keep one")
        if (self.tls_key or self.tls_client_ca) and not self.tls_cert:
            raise ValueError("--tls-key and --tls-client-ca need --tls-cert")
        if self.private_metrics and self.admin_port is None:
            raise ValueError("--private-metrics needs --admin-port, where the metrics then are")
        return self
