"""The report of `size`."""

from ringmill_accel.lab.measurement import Method, describe_area, format_clock
from ringmill_accel.lab.report import Document, LabReport
from ringmill_accel.lab.size.sizing import Goal, Placement, Sizing
from ringmill_accel.lab.tables import figure, print_line, print_table


class SizingReport(LabReport):
    def __init__(self, scenario: str, goal: Goal, method: Method, sizing: Sizing) -> None:
        self.document = {
            "scenario": scenario,
            "rate": goal.rate,
            "p99_target_us": goal.p99_us,
            "clock_mhz": method.clocks.for_all,
            "requests": goal.requests,
            **_describe(sizing, method.area),
            "warnings": sizing.warnings,
        }
        self.warnings = [f"Warning: {warning}" for warning in sizing.warnings]
        if sizing.unreachable:
            cores = "engine instances" if goal.host_cores else "cores"
            self.error = (
                f"no number of {cores} can meet a p99 of {goal.p99_us:,g} µs: {sizing.unreachable}"
            )

    def print_tables(self) -> None:
        _print_sizing(self.document)


def _describe(sizing: Sizing, with_area: bool) -> Document:
    areas = [(pool.instances, pool.area) for pool in sizing.pools if pool.area]
    has_total = with_area and not sizing.unreachable
    return {
        "met": not sizing.unreachable,
        "reason": sizing.unreachable or None,
        "resources": [
            {
                "name": pool.name,
                "instances": pool.instances,
                "utilisation": round(pool.utilisation, 4),
                "mean_wait_us": round(pool.mean_wait_us, 3),
                **describe_area(pool.area),
            }
            for pool in sizing.pools
        ],
        "total_gates": sum(count * area.gates for count, area in areas) if has_total else None,
        "total_ram_bits": sum(count * area.ram_bits for count, area in areas)
        if has_total
        else None,
        "total_area": sum(count * area.with_ram for count, area in areas) if has_total else None,
        "bottleneck": sizing.bottleneck.name if sizing.bottleneck else None,
        "latency_us": sizing.latency_us or None,
        "work": [
            {
                "work": placement.work.label,
                "weight": placement.work.weight,
                **_describe_placement(placement),
                "p99_us": sizing.work_p99_us.get(place),
                "beaten": [_describe_placement(rival) for rival in placement.beaten],
            }
            for place, placement in enumerate(sizing.placements)
        ],
        "software_alone": sizing.software_alone and _describe_software(sizing.software_alone),
    }


def _describe_placement(placement: Placement) -> Document:
    return {"engine": placement.engine.info.name, **placement.cost.describe()}


def _describe_software(sizing: Sizing) -> Document:
    return {
        "met": not sizing.unreachable,
        "reason": sizing.unreachable or None,
        "host_cores": sizing.pools[0].instances if sizing.pools else None,
        "latency_us": sizing.latency_us or None,
        "host_us": [round(placement.cost.host_us, 3) for placement in sizing.placements],
    }


def _print_sizing(report: Document) -> None:
    print_line(f"{report['scenario']} at {report['rate']:,.10g} requests a second\n")
    _print_work(report)
    print_line()
    if report["met"]:
        _print_resources(report)
    software = report["software_alone"]
    if software["met"]:
        p99 = figure(software["latency_us"]["p99"])
        print_line(f"Host cores for software alone: {software['host_cores']:,}, with p99 {p99} µs.")
    else:
        print_line(f"Software alone cannot meet the target: {software['reason']}.")


def _print_work(report: Document) -> None:
    def cells(label: str, row: Document, p99: str) -> tuple[str, ...]:
        times = map(figure, (row["device_us"] or None, row["host_us"]))
        return (label, row["engine"], format_clock(row), *times, p99)

    rows = []
    for work in report["work"]:
        rows.append(cells(work["work"], work, figure(work["p99_us"])))
        rows += [cells("", rival, "lost") for rival in work["beaten"]]
    print_table(("work", "engine", "MHz", "device µs", "host µs", "p99 µs"), rows, labels=2)


def _print_resources(report: Document) -> None:
    has_area = report["total_gates"] is not None
    areas = {"gates each": "gates", "RAM bits each": "ram_bits"} if has_area else {}
    print_table(
        ("resource", "instances", "busy", "mean wait µs", *areas),
        [
            (
                row["name"],
                row["instances"],
                f"{row['utilisation']:.1%}",
                *(figure(row[key]) for key in ("mean_wait_us", *areas.values())),
            )
            for row in report["resources"]
        ],
        labels=1,
    )
    latencies = ", ".join(f"{mark} {figure(us)}" for mark, us in report["latency_us"].items())
    print_line(f"\nLatency in µs: {latencies}. The target is p99 {report['p99_target_us']:,.10g}.")
    if has_area:
        print_line(
            "Total area: {total_gates:,} gates and {total_ram_bits:,} RAM bits, "
            "or {total_area:,} gates in all.".format(**report)
        )
    print_line(f"Bottleneck: {report['bottleneck']}.")
