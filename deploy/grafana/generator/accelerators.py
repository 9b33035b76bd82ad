"""The architect's dashboard: what does this traffic cost on each core, and where do cycles go?"""

from grafana_foundation_sdk.builders import bargauge, stat, table, timeseries
from grafana_foundation_sdk.models.dashboard import Dashboard

from deploy.grafana.generator.panels import (
    CYCLES,
    SHARE,
    TIMES,
    Column,
    Rows,
    assemble,
    bars,
    colours,
    figure,
    grid,
    lines,
)
from deploy.grafana.generator.promql import (
    ALL_SHOWN,
    ENGINE,
    RECENTLY,
    REPLICA,
    WORK,
    busy_share,
    or_zero,
    peak,
    rate,
    ratio,
    share,
    summed_rate,
    total,
)

_JOB = "engine, operation, algorithm"
_JOB_LEGEND = "{{engine}} {{operation}} {{algorithm}}"
_SOFTWARE = f'{REPLICA}, engine="software", operation=~"$operation"'


def build() -> Dashboard:
    rows: Rows = {
        "Now": _overview(),
        "Utilisation, in its three meanings": _utilisation(),
        "Cost of an item": [_costs(), *_against_software(), *_cycles()],
        "Datapath: buses, ALUs and other units, for all operations": [_units()],
        "Where the cycles go": [_steps()],
        "Simulation": _simulation(),
        "Shadows": _shadows(),
    }
    description = "Cycles and utilisation of the simulated cores."
    return assemble("Accelerators", description, "engine_cycles_total", rows)


def _of_cores(series: str, over: str = RECENTLY) -> str:
    """Leaves out the engines that have no clock."""
    return f"({series}) and on (engine) {peak('engine_clock_hertz', ENGINE, over)}"


def _device_seconds(by: str, over: str = RECENTLY) -> str:
    """Each replica's cycles go by its own clock."""
    cycles = rate("engine_cycles_total", WORK, over)
    clock = peak("engine_clock_hertz", ENGINE, over)
    return total(f"{cycles} / ignoring (operation, algorithm) group_left () ({clock} > 0)", by)


def _host_seconds(by: str, over: str = RECENTLY) -> str:
    return summed_rate("engine_host_seconds_total", WORK, by, over)


def _per_item(cost: str, over: str = ALL_SHOWN) -> str:
    return ratio(cost, summed_rate("operations_total", WORK, _JOB, over))


def _software_time(where: str = _SOFTWARE) -> str:
    by = "operation, algorithm"
    return ratio(
        summed_rate("operation_seconds_total", where, by, ALL_SHOWN),
        summed_rate("operations_total", where, by, ALL_SHOWN),
    )


def _unit_shares() -> str:
    return ratio(
        summed_rate("engine_unit_cycles_total", ENGINE, "engine, unit"),
        summed_rate("engine_cycles_total", ENGINE, "engine"),
        on="engine",
    )


def _overview() -> list[stat.Panel]:
    return [
        figure(
            "Items on cores",
            "Computed by simulated engines, singly or in batches.",
            "ops",
            total(_of_cores(rate("operations_total", WORK))),
        ),
        figure(
            "Cycles a second",
            "Clock edges driven for requests, on all cores together.",
            "short",
            summed_rate("engine_cycles_total", WORK),
        ),
        figure(
            "Shadow mismatches",
            "Replays that gave another result, since each replica started. Any is a bug.",
            "none",
            total(f"ringmill_shadow_mismatches_total{{{ENGINE}}}"),
        ).thresholds(colours("green", red=1)),
        figure(
            "Clocks",
            "A default core's clock is timed on a 0.18 µm library. A variant's, or one set with "
            "`--clock-mhz`, is assumed. Every device time on this page rests on them. If replicas "
            "differ, this is the highest.",
            "hertz",
            f"max by (engine) (ringmill_engine_clock_hertz{{{ENGINE}}})",
            each="engine",
            width=12,
        ),
    ]


def _utilisation() -> list[timeseries.Panel]:
    return [
        lines(
            "Simulator: how busy is the simulation?",
            "Busy seconds a second ÷ instances, for all operations and shadows. Near 100%, "
            "requests queue. It says nothing of the design.",
            SHARE,
            {"{{engine}}": _of_cores(busy_share())},
        ).max(1),
        lines(
            "Device: how busy would one chip be?",
            "Cycles a second ÷ the core's clock: the share of one real core that all this "
            "traffic would need. A request's cycles count when it ends.",
            SHARE,
            {"{{engine}}": _device_seconds("engine")},
        ),
        lines(
            "Datapath: how busy is the busiest unit?",
            "That unit's busy cycles ÷ the engine's cycles, for all operations. It depends on the "
            "design and the mix of work, not on the rate. Every unit is shown further down.",
            SHARE,
            {"{{engine}}": f"max by (engine) ({_unit_shares()})"},
        ).max(1),
    ]


def _costs() -> table.Panel:
    cycles = _per_item(summed_rate("engine_cycles_total", WORK, _JOB, ALL_SHOWN))
    wall = _per_item(summed_rate("operation_seconds_total", WORK, _JOB, ALL_SHOWN))
    on_each_row = f"0 * {cycles} + on (operation, algorithm) group_left () {_software_time()}"
    return grid(
        "Mean cost of an item",
        "Over the time shown. Device: cycles ÷ the core's clock. Host: the driver, and the part "
        "of the scheme that stays in software. Software: the same operation and algorithm on that "
        "engine, if it had any. Arithmetic (`none`) mixes all sizes of operand, so it compares "
        "only if both engines get the same ones.",
        _JOB.split(", "),
        Column("Cycles", CYCLES, f"round({cycles})"),
        Column("Device time", "s", _per_item(_device_seconds(_JOB, ALL_SHOWN))),
        Column("Host time", "s", _per_item(_host_seconds(_JOB, ALL_SHOWN))),
        Column("Software's time", "s", on_each_row),
        Column("Time as simulated", "s", _of_cores(wall, ALL_SHOWN)),
    )


def _against_software() -> list[bargauge.Panel]:
    def relative(title: str, meaning: str, seconds: str) -> bargauge.Panel:
        of_kems = _software_time(f'{_SOFTWARE}, algorithm!="none"')
        query = ratio(_per_item(seconds), of_kems, on="operation, algorithm")
        description = (
            f"{meaning} Below 1, it takes less time than software. Over the time shown, for the "
            "KEM operations that `software` ran too."
        )
        return (
            bars(title, description, TIMES, _JOB_LEGEND, query)
            .decimals(2)
            .no_value("Needs the same KEM on a core and on software")
            .thresholds(colours("green", orange=1))
        )

    device = _device_seconds(_JOB, ALL_SHOWN)
    return [
        relative(
            "Device time ÷ software's time",
            "The core alone, at its clock. This flatters a core that leaves work, such as "
            "hashing, to the host.",
            device,
        ),
        relative(
            "Device and host time ÷ software's time",
            "The core at its clock, and then the host's measured work, with no overlap. "
            "A crowded machine inflates the host's time, so read this under a light load.",
            f"{device} + {_host_seconds(_JOB, ALL_SHOWN)}",
        ),
    ]


def _cycles() -> list[timeseries.Panel]:
    return [
        lines(
            "Cycles per item",
            "With loading, readout and wiping. A line moves only with the sizes of operands and "
            "of batches.",
            CYCLES,
            {_JOB_LEGEND: _per_item(summed_rate("engine_cycles_total", WORK, _JOB), RECENTLY)},
            width=12,
            logarithmic=True,
        ).decimals(0),
        lines(
            "Cycles that only move data",
            "The share of cycles in the steps `load` and `store`, which carry operands and "
            "results over the core's 64-bit port.",
            SHARE,
            {"{{engine}}": share("engine_step_cycles_total", WORK, 'step=~"load|store"', "engine")},
            width=12,
        ).max(1),
    ]


def _for_each_engine(panel: timeseries.Panel) -> timeseries.Panel:
    return panel.max(1).span(24).repeat("engine").repeat_direction("h").max_per_row(3)


def _units() -> timeseries.Panel:
    return _for_each_engine(
        lines(
            "Units of $engine",
            "Each unit's busy cycles ÷ the engine's cycles. Units work at the same time, so their "
            "shares need not add up to 100%. The names are the core's own.",
            SHARE,
            {"{{unit}}": _unit_shares()},
        )
    )


def _steps() -> timeseries.Panel:
    shares = ratio(
        summed_rate("engine_step_cycles_total", WORK, "engine, step"),
        summed_rate("engine_step_cycles_total", WORK, "engine"),
        on="engine",
    )
    return _for_each_engine(
        lines(
            "Steps of $engine",
            "Each cycle belongs to one of the steps that a reply's report lists.",
            SHARE,
            {"{{step}}": shares},
            stacked=True,
        )
    )


def _simulation() -> list[timeseries.Panel]:
    simulating = summed_rate("engine_simulator_seconds_total", WORK, "engine")
    on_host = _host_seconds("engine")
    return [
        lines(
            "Simulation speed",
            "Cycles for each second in the simulator, of one instance. It falls when simulations "
            "must share a processor.",
            "hertz",
            {"{{engine}}": ratio(summed_rate("engine_cycles_total", WORK, "engine"), simulating)},
            logarithmic=True,
        ),
        lines(
            "Slower than silicon",
            "Time in the simulator ÷ the device's time at its clock.",
            TIMES,
            {"{{engine}}": ratio(simulating, _device_seconds("engine"))},
            logarithmic=True,
        ),
        lines(
            "Time outside the simulator",
            "The host's share of the time in the engine: the driver, and the rest of the scheme.",
            SHARE,
            {"{{engine}}": ratio(on_host, f"{on_host} + {simulating}")},
        ).max(1),
    ]


def _shadows() -> list[timeseries.Panel]:
    return [
        lines(
            "Mismatches",
            "Replays that gave another result than the engine that answered, since each replica "
            "started, for all operations. The log has a line for each.",
            "none",
            {"{{engine}}": total(f"ringmill_shadow_mismatches_total{{{ENGINE}}}", "engine")},
        ).decimals(0),
        lines(
            "Replays by result",
            "Requests chosen for a shadow. Only `match` and `mismatch` were compared; `dropped` "
            "ones found the engine busy.",
            "reqps",
            {"{{result}}": or_zero(summed_rate("shadow_replays_total", WORK, "result"), "result")},
            stacked=True,
        ),
        lines(
            "Cycles a second in replays",
            "These are in no other count of cycles on this page.",
            "short",
            {"{{engine}}": or_zero(summed_rate("shadow_cycles_total", WORK, "engine"), "engine")},
        ),
    ]
