"""Every KEM, compiled for 64-bit ARM and run under QEMU, gives its known answers."""

import subprocess
from hashlib import sha256
from pathlib import Path

import pytest

from ringmill_accel import ALGORITHMS, Call, Decaps, Encaps, KeyGen, open_engine
from tests.models.known_answer_hashes import HASHES
from tests.models.known_answers import Generator, record_text
from tests.support.cpp_programs import NATIVE

pytestmark = [pytest.mark.portability, pytest.mark.timeout(900)]

SEED = Generator(bytes(range(48))).draw(48)
"""That of NIST's record 0."""


def fetch_libcrypto(folder):
    """Debian's, for ARM. apt keeps its lists in the folder, so the system stays as it is."""
    (folder / "lists" / "partial").mkdir(parents=True)
    (folder / "status").touch()
    settings = ["APT::Architecture=arm64", "APT::Architectures=arm64", f"Dir::Cache={folder}"]
    settings += [f"Dir::State::Lists={folder / 'lists'}", f"Dir::State::Status={folder / 'status'}"]
    apt = ["apt-get", "-qq", *(f"-o{setting}" for setting in settings)]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "download", "libssl-dev"], cwd=folder, check=True)
    (package,) = folder.glob("*.deb")
    subprocess.run(["dpkg", "--extract", package, folder], check=True)
    return folder / "usr"


def build(folder):
    root, program = fetch_libcrypto(folder), folder / "known_answers"
    sources = [
        file for part in ("hash", "kernels", "schemes") for file in (NATIVE / part).rglob("*.cpp")
    ]
    sources += [NATIVE / "support/random.cpp", Path(__file__).with_name("known_answers.cpp")]
    flags = ["-std=c++20", "-O2", "-Wall", "-Wextra", "-Werror", "-Wno-psabi", f"-I{NATIVE}"]
    flags += [f"-I{root}/include", f"-I{root}/include/aarch64-linux-gnu"]
    libcrypto = root / "lib/aarch64-linux-gnu/libcrypto.a"
    subprocess.run(
        ["aarch64-linux-gnu-g++", *flags, *sources, libcrypto, "-o", program], check=True
    )
    return program


def exchange_here(kem):
    """What it drew for each of the two operations, and the five results."""
    software, generator, drawn = open_engine("software"), Generator(SEED), []

    def draw(size):
        drawn[-1] += (fresh := generator.draw(size)).hex()
        return fresh

    def run(item):
        drawn.append("")
        return software.run([item], Call(draw)).only()

    keys = run(KeyGen(kem))
    sent = run(Encaps(kem, keys.public_key))
    tampered = bytes([sent.ciphertext[0] ^ 1]) + sent.ciphertext[1:]
    rejection = run(Decaps(kem, keys.private_key, tampered))
    results = [keys.public_key, keys.private_key, sent.ciphertext, sent.shared_secret, rejection]
    return drawn[:2], results


def test_each_kem_gives_the_published_record_and_the_same_bytes_as_here(tmp_path):
    here = {kem.name: exchange_here(kem) for kem in ALGORITHMS}
    lines = "".join(f"{name} {' '.join(drawn)}\n" for name, (drawn, _) in here.items())
    command = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", build(tmp_path)]
    printed = subprocess.check_output(command, input=lines, text=True).splitlines()
    there = {
        name: list(map(bytes.fromhex, line.split()))
        for name, line in zip(here, printed, strict=True)
    }
    assert there == {name: results for name, (_, results) in here.items()}
    for (name, series), (record_0, _) in HASHES.items():
        if series != "submission":
            assert sha256(record_text(0, SEED, *there[name][:4]).encode()).hexdigest() == record_0
