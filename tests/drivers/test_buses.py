"""Each bus master, against a slave that waits, errs, and holds it to the bus's specification."""

import pytest

from ringmill_accel import EngineFaultError
from tests.support.builds import needs_rtl

pytestmark = [needs_rtl, pytest.mark.builds]

PLAIN = 'kind = "plain"\nsignals = { select = "cs", write = "we"'
# Each with the cycles of a block of 16 writes and of 16 reads, with no wait states.
BUSES = {
    "apb": ('kind = "apb"', 32, 32),
    "axi4-lite": ('kind = "AXI4-Lite"\nprefix = "s_"', 48, 48),
    "ahb-lite": ('kind = "ahb-lite"', 17, 17),
    "wishbone": ('kind = "wishbone"\nprefix = "wb_"', 16, 16),
    "pipelined": ('kind = "wishbone"\nprefix = "wb_"\nsignals = { stall = "wb_hold" }', 32, 32),
    "plain": (PLAIN + " }", 16, 16),
    "registered": (PLAIN + ', read_data = "late_data" }\nread_latency = 2', 16, 48),
}


@pytest.fixture(params=BUSES)
def bus(request):
    return request.param


@pytest.fixture(params=[32, pytest.param(64, marks=pytest.mark.slow)])
def run(request, run_in_driver, bus):
    """The lines have `bus`, `words` for the whole memory, and `step` from one word to the next."""
    width = request.param
    opening = (
        f"import random; bus = self.bus; self.pins.pipelined = {bus == 'pipelined':d}; "
        f"words = [random.Random(n).getrandbits({width}) for n in range(16)]; "
        f"step = {width // 8 if bus.startswith('a') else 1}; assert bus.bits == {width}\n"
    )
    parameters = f"parameters = {{ Width = {width} }}\n" if width != 32 else ""
    return lambda *lines: run_in_driver(
        opening + "\n".join(lines), f"{parameters}[bus]\n{BUSES[bus][0]}"
    )


def test_each_word_moves_once_whatever_the_wait_states(run):
    run(
        "for turn in range(20):",
        "  words.append(words.pop(0))",
        "  bus.write_words(0, words)",
        "  assert bus.read_words(0, 16) == words",
        "  bus.write(3 * step, turn)",
        "  assert (bus.read(3 * step), bus.poll(3 * step, 31, turn)) == (turn, turn)",
        "  bus.write_words(step, [7, 8, 9], fifo=True)",
        "  assert bus.read_words(step, 2, fifo=True) == [9, 9]",
        "self.tick(9)",
        "assert self.pins.transfers == 20 * 40",
    )


def test_with_no_wait_states_it_takes_the_least_cycles(run, bus):
    cost = run(
        "self.pins.eager = 1",
        "self.step('write'); bus.write_words(0, words)",
        "self.step('read'); assert bus.read_words(0, 16) == words",
    )
    assert [step.cycles for step in cost.steps] == list(BUSES[bus][1:])


def test_an_error_ends_a_block_and_leaves_the_bus_usable(run):
    run(
        "blocks = {'write to': lambda: bus.write_words(14 * step, words[:5]),",
        "          'read of': lambda: bus.read_words(14 * step, 5)}",
        "for what, block in [*blocks.items()] * 10:",
        "  try: block()",
        "  except CoreError as error: assert f'{what} {16 * step:#x} with a bus' in str(error)",
        "  else: assert False",
        "  assert bus.read(15 * step) == words[1]",
        "self.tick(9)",
        "assert self.pins.transfers == 20 * 4",
    )


@pytest.mark.parametrize(
    "lines",
    [
        "self.pins.psel = self.pins.penable = 1",
        "self.pins.S_AWVALID = 1; self.tick(); self.pins.S_AWVALID = 0",
        "self.pins.htrans_i = 3",
        "self.pins.wb_stb_i = 1",
        "self.pins.cs = 1; self.wait('!ready'); self.tick(); self.pins.cs = 0",
    ],
)
def test_the_slaves_notice_a_master_that_breaks_the_rules(run_in_driver, lines):
    with pytest.raises(EngineFaultError, match=r"\$error or \$fatal at slaves.sv"):
        run_in_driver(f"{lines}; self.tick(2)")


def test_numbers_and_bytes_go_in_either_order(run_in_driver):
    lines = """
        self.bus.write_number(0, 0x11_22334455, 40)
        self.bus.write_number(8, 0x11_22334455, 40, "big")
        self.bus.write_bytes(16, b"abcde")
        self.bus.write_bytes(24, b"abcde", "big")
        assert self.bus.read_words(0, 4) == [0x22334455, 0x11, 0x11, 0x22334455]
        assert self.bus.read_words(16, 4) == [0x64636261, 0x65, 0x61626364, 0x65000000]
        assert self.bus.read_number(0, 40) == self.bus.read_number(8, 40, "big") == 0x11_22334455
        assert self.bus.read_bytes(16, 5) == self.bus.read_bytes(24, 5, "big") == b"abcde"
    """
    run_in_driver(lines, 'bus = { kind = "apb" }')


@pytest.mark.parametrize(
    ("table", "lines", "message"),
    [
        ('"apb"', "self.bus.read(64)", "answered a read of 0x40 with a bus error, at driver.py:5$"),
        ('"apb"', "self.bus.read(4096)", "0x1000 does not fit the 12 bits of paddr"),
        ('"axi4-lite", prefix = "s_"', "self.bus.read(4096)", "the 12 bits of S_ARADDR"),
        ('"apb"', "self.bus.write(0, 2**32)", "does not fit the 32 bits of the bus"),
        ('"apb"', "self.bus.poll(0, 1, 2)", "would never end"),
        ('"axi4-lite"', "", "signal awaddr must be one input .* set prefix"),
        ('"apb", signals = { pready = "psel" }', "", "signal pready must be one output"),
        ('"apb", signals = { prdata = "age_o" }', "", "pwdata and age_o must both have"),
    ],
)
def test_a_misused_bus_is_explained(run_in_driver, table, lines, message):
    with pytest.raises(EngineFaultError, match=message):
        run_in_driver(lines, f"bus = {{ kind = {table} }}")
