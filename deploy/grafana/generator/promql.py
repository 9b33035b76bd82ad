"""The few shapes of PromQL that the dashboards use. None gives NaN when the server is idle."""

REPLICA = 'instance=~"$instance"'
ENGINE = f'{REPLICA}, engine=~"$engine"'
WORK = f'{ENGINE}, operation=~"$operation"'

RECENTLY = "$__rate_interval"
ALL_SHOWN = "$__range"


def rate(counter: str, where: str, over: str = RECENTLY) -> str:
    return f"rate(ringmill_{counter}{{{where}}}[{over}])"


def total(series: str, by: str = "") -> str:
    return f"sum by ({by}) ({series})" if by else f"sum({series})"


def summed_rate(counter: str, where: str, by: str = "", over: str = RECENTLY) -> str:
    return total(rate(counter, where, over), by)


def peak(gauge: str, where: str, over: str = RECENTLY) -> str:
    """A gauge to set beside a rate: it lasts as long as the rate does after a replica has gone."""
    return f"max_over_time(ringmill_{gauge}{{{where}}}[{over}])"


def ratio(part: str, whole: str, on: str = "") -> str:
    """With `on`, each whole has several parts, and these are the labels that they share."""
    matching = f"on ({on}) group_left () " if on else ""
    return f"({part}) / {matching}({whole} > 0)"


def share(counter: str, where: str, those: str, by: str = "") -> str:
    """The part of a counter's rate that has the labels `those`: 0 if no series has them yet."""
    whole = summed_rate(counter, where, by)
    return ratio(f"{summed_rate(counter, f'{where}, {those}', by)} or 0 * {whole}", whole)


def or_zero(series: str, label: str) -> str:
    """For series that exist only once something has happened."""
    return f'{series} or on () label_replace(vector(0), "{label}", "none", "", "")'


def busy_share() -> str:
    """By engine, over all workers and replicas."""
    busy = summed_rate("engine_busy_seconds_total", ENGINE, "engine")
    return ratio(busy, total(peak("engine_instances", ENGINE), "engine"))
