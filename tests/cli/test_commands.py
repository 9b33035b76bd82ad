"""Each command's result, and how it is printed."""

import socket
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey, MLKEM768PublicKey

from ringmill_accel import default_engine_names, find_design
from tests.support.builds import needs_rtl

KEM_ENGINES = ["software", pytest.param("xnet", marks=needs_rtl)]
INTEGER_ENGINES = ["software", pytest.param("mont-scalable", marks=needs_rtl)]
P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
MODEXP = "modexp --base 4 --exponent 13 --modulus 497"


def rows(result):
    return [line.split() for line in result.stdout.splitlines()]


@pytest.mark.parametrize("engine", KEM_ENGINES)
@pytest.mark.parametrize(("name", "size"), [("ml_kem_512", 800), ("MLKEM1024", 1568)])
def test_both_sides_get_one_secret_and_it_is_not_printed(ringmill, engine, name, size):
    options = f"-a {name} -e {engine}"
    ringmill(f"keygen -o alice {options}")
    sent = ringmill(f"encaps alice.pub -o bob {options}")
    received = ringmill.json(f"decaps alice.key bob.ct -o alice {options}")

    secret = Path("bob.secret").read_bytes()
    assert len(secret) == 32
    assert Path("alice.secret").read_bytes() == secret
    assert Path("alice.pub").stat().st_size == size
    assert sent.stdout.splitlines()[1:3] == ["ciphertext: bob.ct", "shared secret: bob.secret"]
    assert secret.hex() not in sent.output
    assert received.keys() == {"algorithm", "files", "report"}
    assert received["files"] == {"shared_secret": "alice.secret"}
    assert received["report"]["engine"] == engine


def test_cryptography_encapsulates_to_our_key(ringmill):
    ringmill("keygen -o alice")
    secret, sent = MLKEM768PublicKey.from_public_bytes(Path("alice.pub").read_bytes()).encapsulate()
    Path("bob.ct").write_bytes(sent)
    ringmill("decaps alice.key bob.ct -o alice")
    assert Path("alice.secret").read_bytes() == secret


def test_we_encapsulate_to_a_key_from_cryptography_and_take_its_seed(ringmill):
    key = MLKEM768PrivateKey.generate()
    Path("alice.pub").write_bytes(key.public_key().public_bytes_raw())
    Path("alice.seed").write_bytes(key.private_bytes_raw())
    ringmill("encaps alice.pub -o bob")
    ringmill("decaps alice.seed bob.ct -o alice")
    secret = key.decapsulate(Path("bob.ct").read_bytes())
    assert Path("bob.secret").read_bytes() == Path("alice.secret").read_bytes() == secret


@pytest.mark.parametrize("engine", INTEGER_ENGINES)
def test_arithmetic_keeps_leading_zeros(ringmill, engine):
    assert rows(ringmill(f"{MODEXP} -e {engine}"))[0] == ["result:", f"{pow(4, 13, 497):#06x}"]
    for field in ("--field p256", f"--modulus {P256}"):
        product = ringmill.json(f"field-multiply --a {P256 - 2} --b {P256 - 3} {field} -e {engine}")
        assert product["result"] == "0x" + "00" * 31 + "06"
        assert product["report"]["engine"] == engine


def test_a_software_report_has_no_cycles(ringmill):
    assert ringmill.json(MODEXP)["report"].keys().isdisjoint({"cycles", "clock_mhz", "device_us"})
    *_, headings, _, values = rows(ringmill(MODEXP))
    assert headings == ["engine", "queue", "µs", "wall", "µs"]
    assert values[0] == "software"


@needs_rtl
def test_the_table_and_json_give_the_same_cycles(ringmill):
    command = "keygen -o alice -e xnet --force"
    report = ringmill.json(command)["report"]
    table = rows(ringmill(command))

    def cells(cycles):
        return [f"{cycles:,}", f"{100 * cycles / report['cycles']:.1f}"]

    assert sum(step["cycles"] for step in report["steps"]) == report["cycles"] > 0
    summary = next(row for row in table if row[:1] == ["xnet"])
    mhz = find_design("xnet").clock_mhz
    assert summary[-3:-1] == [f"{report['cycles']:,}", f"{mhz:.1f}"]
    assert float(summary[-1]) == pytest.approx(report["cycles"] / mhz, abs=0.01)
    for step in report["steps"]:
        assert [step["name"], str(step["count"]), *cells(step["cycles"])] in table
    assert "lanes" in report["units"]
    for unit, busy in report["units"].items():
        assert [unit, *cells(busy)] in table


def test_engines(ringmill):
    listed = ringmill.json("engines")["engines"]
    assert [engine["name"] for engine in listed] == default_engine_names()
    table = rows(ringmill("engines"))
    for engine in listed:
        assert [engine["name"], engine["kind"]] in [row[:2] for row in table]
    # Its description is where a user finds the instruction set.
    assert ["software", *listed[0]["description"].split()] in table


def test_algorithms(ringmill):
    listed = {kem["name"]: kem for kem in ringmill.json("algorithms")["algorithms"]}
    assert listed["ML-KEM-512"]["ciphertext_size"] == 768
    table = rows(ringmill("algorithms"))
    assert ["ML-KEM-768", "FIPS", "203", "3", "1,184", "2,400", "1,088"] in table


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("keygen -o alice -a ML-KEM-786", "the nearest known name is ML-KEM-768"),
        ("keygen -o alice -e softwear", "the nearest known name is software"),
        ("modexp --base 2 --exponent 3 --modulus 0 -o out", "modulus must not be 0"),
        ("field-multiply --a 2 --b 3 --field P-265", "the nearest known name is P-2"),
        pytest.param(
            "keygen -o alice -e mont-scalable", "engines that can do it: software", marks=needs_rtl
        ),
    ],
)
def test_a_refusal_is_one_line_and_leaves_no_file(ringmill, tmp_path, command, message):
    [line] = ringmill.error(command).splitlines()
    assert message in line
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("option", ["--engine", "--field", "--algorithm"])
def test_a_name_that_is_not_utf8_is_refused(ringmill, option):
    command = "keygen -o alice" if option == "--algorithm" else "field-multiply --a 2 --b 3"
    assert f"unknown {option[2:]}" in ringmill.error(command, option, "caf\udce9")


def test_with_no_server_it_says_how_to_start_one(ringmill, tmp_path):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        target = f"127.0.0.1:{held.getsockname()[1]}"
        message = ringmill.error(f"keygen -o alice --target {target}")
    assert f"no Ringmill server answers gRPC at {target}; start one with" in message
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "target", ["127.0.0.1", "50051", "", ":50051", "127.0.0.1:99999", " HTTP://127.0.0.1:8080"]
)
def test_a_target_is_a_host_and_a_port(ringmill, target):
    # The key is missing, so that nothing would be dialled even if the target were accepted.
    assert "HOST:PORT" in ringmill.error("encaps missing.pub -o bob --target", target, status=2)


@pytest.mark.parametrize(
    "command",
    [
        *(f"engines --{name}" for name in ("tls-ca", "token-file", "client-cert", "client-key")),
        "decaps --key k --key-version 1 sent.ct -o opened --fingerprint",
    ],
)
def test_an_unset_shell_variable_turns_no_check_off(ringmill, command):
    assert "is empty" in ringmill.error(command, "", status=2)


def test_the_lab_takes_no_nan_for_a_limit(ringmill):
    assert "not a number" in ringmill.error("lab check xnet --seconds nan", status=2)
