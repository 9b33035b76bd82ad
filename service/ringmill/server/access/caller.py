"""Who sent a request, and what they may do."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from ringmill.errors import PermissionDeniedError


@dataclass(frozen=True, slots=True)
class Caller:
    """By default it may do everything, as on a server with no authentication."""

    name: str = "anonymous"
    manages_keys: bool = True
    keys: tuple[str, ...] = ("*",)
    """Patterns of the key names that it may use, as a shell has them."""
    engines: frozenset[str] | None = None
    """The listed names of the engines that it may use; None for all."""
    operations: frozenset[str] | None = None
    """Those that it may run; None for all."""

    def may_run(self, operation: str) -> bool:
        return self.operations is None or operation in self.operations

    def require_operation(self, operation: str) -> None:
        if not self.may_run(operation):
            allowed = ", ".join(sorted(self.operations or ())) or "none"
            raise PermissionDeniedError(
                f"{self.name} may not run {operation}; its operations are: {allowed}"
            )

    def may_use_key(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self.keys)

    def require_key(self, name: str) -> None:
        if not self.may_use_key(name):
            raise PermissionDeniedError(f"{self.name} may not use the key {name}", "key")

    def require_manager(self) -> None:
        if not self.manages_keys:
            raise PermissionDeniedError(f"{self.name} may use keys, but not manage them")


ANYONE = Caller()
