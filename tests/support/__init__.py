"""What tests of several folders share: servers, transports, stores and marks."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
