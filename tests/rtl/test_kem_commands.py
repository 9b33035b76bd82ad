"""The `kem` commands serve other cores than ours, and other algorithms than ML-KEM."""

import shutil
from pathlib import Path
from random import Random

import pytest

from ringmill_accel import ALGORITHMS, Call, Decaps, Encaps, KeyGen, find_algorithm, open_engine
from ringmill_accel.algorithms import Family
from ringmill_accel.command_sets.kem.programs import DECAPS, ENCAPS, KEYGEN, words
from ringmill_accel.command_sets.port import DESCRIBE, WIPE
from ringmill_accel.errors import EngineFaultError
from tests.lab.planted.copies import Bug, copy_core
from tests.support.builds import needs_rtl
from tests.support.lab_commands import lab

pytestmark = pytest.mark.xdist_group("kem-commands")

SOFTWARE = open_engine("software")
MANIFEST = """
top = "kem_replayer"
command_set = "kem"
clock_mhz = 100
sources = ["ringmill:port_pkg.sv", "ringmill:command_port.sv", "kem_replayer.sv"]
"""


def run(engine, item):
    """With the draws that it made from a seeded source."""
    rng, draws = Random(0), []

    def draw(size):
        draws.append(rng.randbytes(size))
        return draws[-1]

    return engine.run([item], Call(random=draw)).only(), draws


@pytest.mark.parametrize("kem", ALGORITHMS, ids=lambda kem: kem.name)
def test_each_algorithm_states_the_draws_that_it_makes(kem):
    keys, for_keygen = run(SOFTWARE, KeyGen(kem))
    _, (for_encaps,) = run(SOFTWARE, Encaps(kem, keys.public_key))
    fixed = [] if kem.family is Family.STREAMLINED_NTRU_PRIME else list(map(len, for_keygen))
    assert SOFTWARE.schemes.find_kem(kem.name).draws == (fixed, len(for_encaps))


@pytest.fixture(scope="module")
def teach(tmp_path_factory):
    """Opens the core, with these names and with operands and results by header."""
    folder = tmp_path_factory.mktemp("replayer")
    shutil.copy(Path(__file__).with_name("kem_replayer.sv"), folder)
    (folder / "manifest.toml").write_text(MANIFEST)

    def open_core(names, pages=()):
        pages = {DESCRIBE: ([], [0, *words(names.encode())]), WIPE: ([], []), **dict(pages)}
        lines = []
        for header, (operands, results) in pages.items():
            lines.append(f"@{(header >> 8 << 5 | header & 0x1F) << 11:x}")
            lines += [f"{w:x}" for w in (len(results) << 11 | len(operands), *operands, *results)]
        (folder / "script.hex").write_text("\n".join(lines) + "\n")
        return open_engine(str(folder / "manifest.toml"))

    return open_core


@needs_rtl
@pytest.mark.parametrize("name", ["NTRU-HPS-2048-509", "Saber", "X-Wing", "ML-KEM-512"])
def test_a_core_gets_the_bytes_that_the_page_specifies(teach, name):
    kem = find_algorithm(name)
    keys, key_draws = run(SOFTWARE, KeyGen(kem))
    sent, draws = run(SOFTWARE, Encaps(kem, keys.public_key))
    secret = [*words(sent.shared_secret), 0]
    pages = {
        KEYGEN: (words(b"".join(key_draws)), words(keys.private_key, keys.public_key)),
        ENCAPS: (words(keys.public_key, *draws), words(sent.ciphertext) + secret),
        DECAPS: (words(sent.ciphertext, keys.private_key), secret),
    }
    core = teach(f"Kyber512 {name}", {1 << 8 | opcode: page for opcode, page in pages.items()})

    assert {each.name for each in core.info.algorithms} == {"Kyber512", name}
    assert run(core, KeyGen(kem)) == (keys, key_draws)
    assert run(core, Encaps(kem, keys.public_key)) == (sent, draws)
    # This core takes no seed, so a seed is first expanded on it.
    for key in filter(None, (keys.private_key, keys.seed)):
        assert run(core, Decaps(kem, key, sent.ciphertext))[0] == sent.shared_secret
    with pytest.raises(EngineFaultError):
        run(core, Decaps(kem, keys.private_key, sent.ciphertext[::-1]))


@needs_rtl
def test_a_core_that_refuses_a_good_key_is_at_fault(teach):
    kem = find_algorithm("ML-KEM-512")
    key, ciphertext = run(SOFTWARE, KeyGen(kem))[0].private_key, bytes(kem.ciphertext_size)
    core = teach(kem.name, {DECAPS: (words(ciphertext, key), [0, 0, 0, 0, 1])})
    with pytest.raises(EngineFaultError, match="refused a key that passes"):
        run(core, Decaps(kem, key, ciphertext))


@needs_rtl
@pytest.mark.parametrize(
    ("names", "message"),
    [("Saber ML-KEM-769", "'ML-KEM-769'; a name must be spelt"), ("sntrup761", "no fixed number")],
)
def test_an_algorithm_that_cannot_be_used_is_named(teach, names, message):
    with pytest.raises(EngineFaultError, match=message):
        teach(names)


@needs_rtl
@pytest.mark.slow
def test_lab_check_finds_a_core_that_accepts_every_ciphertext(tmp_path):
    manifest = copy_core("mlkem:small", tmp_path)
    Bug("", None, "mlkem_sender.sv", "result_o = ‹rejected_q› ?", "1'b0").plant(tmp_path)
    assert "FAILED, in commands: word 0 of the reply" in lab("check", manifest, status=1).output
