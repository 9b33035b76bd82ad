"""What a driver can do with pins and the clock, and what becomes of its mistakes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ringmill_accel import Call, CancelledError, EngineFaultError, ModExp, Step, UnsupportedError
from tests.support.builds import needs_rtl
from tests.support.designs import simulations_in, spinning
from tests.support.waiting import wait_until

pytestmark = [needs_rtl, pytest.mark.builds]


def test_pins_of_any_width_and_name_are_set_and_read(run_in_driver):
    run_in_driver("""
        self.pins.wide_i = 3**120
        assert (self.pins.inverse_o, self.pins.kept_o) == (2**200 - 1 - 3**120, 0)
        self.tick()
        self.pins["WIDE_I"] = -2
        assert (self.pins.inverse_o, self.pins.kept_o, self.width("kept_o")) == (1, 3**120, 200)
        self.pins["digits_i[0]"], self.pins["digits_i[1]"], self.pins.switch = 1, 15, 100
        assert self.pins.sum_o == 116
    """)


def test_every_edge_is_counted_and_charged_to_its_step(run_in_driver):
    lines = """
        self.tick(3)
        for _ in range(2):
            self.step("wait")
            self.reset()
            assert self.wait("age_o", 200) == 200
            self.step("empty")
            self.step("pulse")
            self.pulse("switch", 5)
        assert (self.wait("age_o[4]"), self.wait("!age_o[4]"), self.pins.age_o) == (3, 16, 224)
    """
    cost = run_in_driver(lines, 'reset_cycles = 2\nunits = { on = "switch", off = "!switch[0]" }')
    assert cost.steps == (Step("modexp", 1, 3), Step("wait", 2, 404), Step("pulse", 2, 29))
    assert (cost.cycles, cost.units) == (436, {"on": 10, "off": 426})


def test_streams_move_a_value_an_edge(run_in_driver):
    cost = run_in_driver("""
        self.feed({"wide_i": [2**150, 2**199], "switch": 7})
        assert (self.pins.kept_o, self.pins.wide_i, self.pins.switch) == (2**199, 0, 0)
        assert self.collect("age_o", 3, when="sometimes_o") == [3, 6, 9]
        assert self.collect("kept_o", 3, inputs={"wide_i": range(5, 8)}, latency=1) == [5, 6, 7]
    """)
    assert cost.cycles == 14


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("self.pins.swich = 1", "no pin swich; the nearest is switch, at driver.py:5$"),
        ("self.pins.sum_o = 1", "sum_o is an output"),
        ("self.pins.switch = 256", "^a value does not fit the 8 bits of switch"),
        ("self.pins.switch = 0.5", "switch takes only integers"),
        ("self.wait('kept_o')", "within its lowest 64 bits"),
        ("self.feed({'switch': [1], 'wide_i': [1, 2]})", "all its lists must be as long"),
        ("self.step('a b')", "each named with up to 31 letters"),
        ("[self.step(f's{n}') for n in range(33)]", "may have 32 steps"),
        ("self.bus.read(0)", r"the manifest has no \[bus\]"),
        ("self.draw(4)", "only a keygen"),
        ("return -1", "modexp must return an integer"),
        ("return 2**64", "modexp must return an integer"),
        ("self.step('hang'); self.wait('sum_o')", "step hang tripped the watchdog.*driver.py:5$"),
        ("while True: self.step('again'); self.tick(999)", "after 100000 cycles"),
        ("import os; os.abort()", "simulation crashed: Abort"),
        ("raise SystemExit", "raised SystemExit"),
    ],
)
def test_a_mistake_is_a_fault_that_names_it(run_in_driver, lines, message):
    with pytest.raises(EngineFaultError, match=message):
        run_in_driver(lines)


def test_neither_an_exception_nor_a_print_gives_an_operand_away(run_in_driver, capfd):
    with pytest.raises(EngineFaultError, match=r"raised KeyError, at driver\.py:5;") as raised:
        run_in_driver("print(secrets); {}['hunter2']")
    assert "hunter2" not in raised.value.message
    assert capfd.readouterr() == ("", "")


def test_a_driver_that_never_ticks_trips_the_other_watchdog(run_in_driver):
    with pytest.raises(EngineFaultError, match="its clock stood still for 3 s"):
        run_in_driver("while True: pass", "watchdog_seconds = 3")


def test_cancellation_ends_a_drivers_process(open_driver, tmp_path):
    engine = open_driver(
        "max_bits = 64\ndef modexp(self, *operands):\n  while True: pass", "watchdog_seconds = 200"
    )
    call = Call()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(engine.run, [ModExp(1, 1, 3)], call)
        try:
            environment = (wait_until(lambda: spinning(tmp_path, 0.3)) / "environ").read_text()
        finally:
            call.cancellation.cancel()
        with pytest.raises(CancelledError):
            running.result(30)
    assert "RINGMILL" not in environment
    assert simulations_in(tmp_path) == []


def test_a_refusal_fails_only_its_item_and_the_core_is_wiped_after_each(open_driver, tmp_path):
    (tmp_path / "registers.py").write_text("SLOW = 5")
    engine = open_driver("""
        max_bits = 64
        def start(self): self.tick(1000)
        def wipe(self): self.tick(2)
        def modexp(self, base, exponent, modulus):
            from registers import SLOW
            self.tick(SLOW)
            if base == 2: raise RefusalError("no twos")
            return base
    """)
    outcome = engine.run([ModExp(base, 1, 7) for base in (1, 2, 3)])
    one, refusal, three = outcome.results
    assert (one, three, type(refusal)) == (b"\1", b"\3", UnsupportedError)
    assert refusal.message == "the driver refuses: no twos"
    assert outcome.hardware.steps == (Step("modexp", 3, 15), Step("wipe", 3, 6))
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def modexp(self) pass", r"raised SyntaxError: expected ':' \(driver.py, line 3\)"),
        ("def start(self): 1 / 0", "ZeroDivisionError, at driver.py:3: division by zero"),
        ("def mod_exp(self): pass", "none of the methods that Ringmill calls"),
        ("def modexp(self): pass", "it has modexp, so it must set max_bits"),
        ("curves = ['P-256']\nntt = 1", "it sets curves, but lacks point_multiply"),
        ("max_bits = '64'\nmodexp = 1", "max_bits should be a valid integer"),
        ("max_bits = 32\nmodexp = 1", "max_bits must be at least 64"),
        ("algorithms = 'ML-KEM-769'\ndecaps = 1", "the nearest known name is ML-KEM-768"),
        ("ring = 'round', 4, 5\nmultiply_polynomials = 1", "in its ring, unknown ring 'round'"),
    ],
)
def test_a_driver_that_cannot_be_used_is_explained(open_driver, body, message):
    with pytest.raises(EngineFaultError, match=message):
        open_driver(body)
