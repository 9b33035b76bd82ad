"""Ringmill's Grafana dashboards, as code. `make dashboards` writes their JSON."""

from pathlib import Path

from grafana_foundation_sdk.cog.encoder import JSONEncoder

from deploy.grafana.generator import accelerators, service

FOLDER = Path(__file__).resolve().parents[1] / "dashboards"


def render() -> dict[Path, str]:
    """The text that each file should have."""
    encode = JSONEncoder(sort_keys=True, indent=2, ensure_ascii=False).encode
    return {
        FOLDER / "service.json": encode(service.build()) + "\n",
        FOLDER / "accelerators.json": encode(accelerators.build()) + "\n",
    }
