"""Hosts and ports, as people and browsers write them."""

import ipaddress
from functools import lru_cache
from urllib.parse import urlsplit


@lru_cache(maxsize=64)
def split(address: str) -> tuple[str, int | None]:
    """The host of a URL or of HOST[:PORT], in lower case or else empty, and its port."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        return (parts.hostname or "").removesuffix("."), parts.port
    except ValueError:
        return "", None


def join(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False
