"""Runs commands on a model that has its assertions on, and gives every register and RAM word."""

import subprocess
from pathlib import Path

from ringmill_accel.simulation.cache import build_once, design_digest
from tests.support.manifests import BENCH_CACHE

DRIVER = Path(__file__).with_name("save_state.cpp")


def build_state_saver(design):
    def build(folder):
        command = ["verilator", "--cc", "--exe", "--build", "--public-flat-rw", "--assert"]
        command += [
            "--prefix",
            "Vcore",
            "--Mdir",
            folder,
            "-MAKEFLAGS",
            "OPT_FAST=-O0 OPT_GLOBAL=-O0",
        ]
        command += ["-Wno-SPLITVAR", "-Wno-UNOPTFLAT"]  # A signal that is saved cannot be split.
        subprocess.run([*command, *design.verilator_arguments, DRIVER], check=True)
        return folder / "Vcore"

    return build_once(BENCH_CACHE / f"state-{design_digest(design, [DRIVER])}", build)


def final_state(saver, file, commands):
    """Each command is the cycles after which to reset, or 0, and a packet."""
    text = " ".join(str(n) for when, packet in commands for n in (when, len(packet), *packet))
    subprocess.run([saver, file], input=text, text=True, check=True)
    return dict(line.split(" ", 1) for line in file.read_text().splitlines())
