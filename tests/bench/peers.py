"""Builds and loads the peers: PQClean's AVX2 code, from the `pqcrypto` crates, and AWS-LC."""

import ctypes
import shutil
import subprocess
import sys
from pathlib import Path

CRATE = Path(__file__).with_name("peer_crates")
TARGET = Path(__file__).resolve().parents[2] / "build" / "peers"

PEERS = {
    "PQClean": {
        "ML-KEM-768": "mlkem768",
        "Kyber768": "kyber768",
        "Saber": "saber",
        "NTRU-HPS-2048-677": "ntruhps2048677",
        "NTRU-HRSS-701": "ntruhrss701",
        "sntrup761": "sntrup761",
        "ntrulpr761": "ntrulpr761",
    },
    "AWS-LC": {"ML-KEM-768": "aws_lc_mlkem768"},
}
"""For each peer, the function that times each of its algorithms."""


class Peers:
    def __init__(self):
        if not shutil.which("cargo"):
            sys.exit("The peers are Rust crates: install cargo (rustup.rs) and run this again.")
        build = ["cargo", "build", "--quiet", "--release", "--target-dir", TARGET]
        subprocess.run(build, cwd=CRATE, check=True)
        suffix = "dylib" if sys.platform == "darwin" else "so"
        self._library = ctypes.CDLL(TARGET / "release" / f"libpeers.{suffix}")

    def exchange(self, peer, algorithm, count):
        """Seconds for `count` key generations, encapsulations and decapsulations."""
        function = self._library[PEERS[peer][algorithm.name]]
        function.restype = ctypes.c_bool
        seconds = (ctypes.c_double * 3)()
        assert function(ctypes.c_size_t(count), seconds), "the peer's secrets differ"
        return list(seconds)
