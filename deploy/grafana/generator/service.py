"""The operator's dashboard: is the service answering, how fast, and what holds it up?"""

from grafana_foundation_sdk.builders import stat, timeseries
from grafana_foundation_sdk.models.common import BigValueColorMode, BigValueTextMode
from grafana_foundation_sdk.models.dashboard import Dashboard, ValueMap, ValueMappingResult

from deploy.grafana.generator.panels import (
    SHARE,
    Rows,
    assemble,
    colours,
    distribution,
    figure,
    lines,
)
from deploy.grafana.generator.promql import (
    ENGINE,
    RECENTLY,
    REPLICA,
    WORK,
    busy_share,
    or_zero,
    ratio,
    share,
    summed_rate,
    total,
)

_VIEWS = ("operation", "engine", "transport")
_OUR_FAULT = "INTERNAL|UNAVAILABLE|DATA_LOSS"
_FAILED = f'status=~"{_OUR_FAULT}"'
_REFUSED = f'status!~"OK|CANCELLED|{_OUR_FAULT}"'
_LATENCY = (
    "From a request's last byte to its reply, with its time in the queue. A batch is one request, "
    "and refusals count too. Interpolated in buckets that are 2 to 2.5 times apart."
)


def build() -> Dashboard:
    rows: Rows = {
        "Now": _overview(),
        "Traffic": _traffic(),
        "Errors and refusals": _errors(),
        "Latency": [
            _all_percentiles(),
            distribution(
                "Distribution of latency",
                "Requests a second in each bucket. Software and simulators form separate bands.",
                summed_rate("request_duration_seconds_bucket", WORK, "le"),
            ),
            *(_percentile_by(view, percent) for percent in (50, 99) for view in _VIEWS),
        ],
        "Queues and spills, for all operations": _queues(),
        "Processes": _processes(),
        "Stored keys and the certificate": _keys_and_certificate(),
        "Reloads and the log": _reloads_and_log(),
    }
    description = "Rate, errors and latency; queues, spills and refusals."
    return assemble("Service", description, "operations_total", rows)


def _overview() -> list[stat.Panel]:
    firing = 'count by (alertname) (ALERTS{alertname=~"Ringmill.+", alertstate="firing"})'
    states = {
        "0": ValueMappingResult("Out", "red", index=0),
        "1": ValueMappingResult("In service", "green", index=1),
    }
    return [
        figure(
            "Requests",
            "Answered or refused. A batch is one.",
            "reqps",
            summed_rate("requests_total", WORK),
        ),
        figure(
            "Items",
            "Computed, singly or in batches.",
            "ops",
            summed_rate("operations_total", WORK),
        ),
        figure(
            "Server errors",
            "Requests that ended in INTERNAL, UNAVAILABLE or DATA_LOSS.",
            SHARE,
            share("requests_total", WORK, _FAILED),
        )
        .max(1)
        .thresholds(colours("green", orange=0.001, red=0.01)),
        figure(
            "Refused",
            "Requests turned down for their input, their token, a limit or a full queue.",
            SHARE,
            share("requests_total", WORK, _REFUSED),
        )
        .max(1)
        .thresholds(colours("green", orange=0.05)),
        figure("p99 latency", _LATENCY, "s", _percentile(99)),
        figure(
            "Replicas",
            "Servers that answered their last scrape.",
            "none",
            f"count(ringmill_build_info{{{REPLICA}}}) or vector(0)",
        ).thresholds(colours("red", green=1)),
        figure(
            "Engines",
            "An engine is shown as out if, in any worker, it has yet to pass its self-test.",
            "none",
            f"min by (engine) (ringmill_engine_healthy{{{ENGINE}}})",
            each="engine",
            width=16,
        )
        .max(1)
        .no_value("No replica is up")
        .mappings([ValueMap(states)]),
        figure(
            "Alerts firing",
            "From Ringmill's alert rules, whatever is selected above.",
            "none",
            or_zero(firing, "alertname"),
            each="alertname",
            width=8,
        )
        .text_mode(BigValueTextMode.NAME)
        .color_mode(BigValueColorMode.BACKGROUND)
        .thresholds(colours("green", red=1)),
    ]


def _traffic() -> list[timeseries.Panel]:
    return [
        *(_requests_by(view, view, width=8) for view in _VIEWS),
        lines(
            "Items by algorithm",
            "A batch counts each of its items. Arithmetic has the algorithm `none`.",
            "ops",
            {"{{algorithm}}": f"{summed_rate('operations_total', WORK, 'algorithm')} > 0"},
            width=12,
            stacked=True,
        ),
        _requests_by("instance", "replica", width=12),
    ]


def _requests_by(label: str, noun: str, width: int) -> timeseries.Panel:
    return lines(
        f"Requests by {noun}",
        "Answered or refused, stacked. A batch is one request.",
        "reqps",
        {_legend(label): summed_rate("requests_total", WORK, label)},
        width=width,
        stacked=True,
    )


def _errors() -> list[timeseries.Panel]:
    def by_status(those: str) -> dict[str, str]:
        requests = summed_rate("requests_total", f"{WORK}, {those}", "status")
        return {"{{status}}": or_zero(requests, "status")}

    return [
        lines(
            "Server errors by status",
            "INTERNAL: an engine's fault or a bug; see the log. UNAVAILABLE: an engine is out of "
            "service, or the server is stopping. DATA_LOSS: a stored key does not open.",
            "reqps",
            by_status(_FAILED),
            width=12,
            stacked=True,
        ),
        lines(
            "Refusals and cancellations by status",
            "RESOURCE_EXHAUSTED: a limit or a full queue. FAILED_PRECONDITION: the engine cannot "
            "do it, or the key is disabled. CANCELLED: the client left, or its deadline passed.",
            "reqps",
            by_status(f'status!~"OK|{_OUR_FAULT}"'),
            width=12,
            stacked=True,
        ),
        *(
            lines(
                f"Not OK, by {view}",
                "The share of requests that ended in an error, a refusal or a cancellation.",
                SHARE,
                {_legend(view): share("requests_total", WORK, 'status!="OK"', view)},
            ).max(1)
            for view in _VIEWS
        ),
    ]


def _percentile(percent: int, by: str = "") -> str:
    buckets = summed_rate("request_duration_seconds_bucket", WORK, f"le, {by}" if by else "le")
    return f"histogram_quantile({percent / 100}, {buckets}) > 0"


def _all_percentiles() -> timeseries.Panel:
    queries = {f"p{percent}": _percentile(percent) for percent in (50, 90, 99)}
    queries["mean"] = ratio(
        summed_rate("request_duration_seconds_sum", WORK),
        summed_rate("request_duration_seconds_count", WORK),
    )
    return lines("Latency", _LATENCY, "s", queries, width=12, logarithmic=True)


def _percentile_by(view: str, percent: int) -> timeseries.Panel:
    queries = {_legend(view): _percentile(percent, view)}
    return lines(f"p{percent} by {view}", _LATENCY, "s", queries, logarithmic=True)


def _queues() -> list[timeseries.Panel]:
    def by_engine(counter: str) -> dict[str, str]:
        return {"{{engine}}": summed_rate(counter, ENGINE, "engine")}

    return [
        lines(
            "Busy",
            "Busy seconds a second ÷ the engine's instances in all workers. Quick software work "
            "skips the queue and runs beside the instances, so it can pass 100%.",
            SHARE,
            {"{{engine}}": busy_share()},
        ).axis_soft_max(1),
        lines(
            "Requests waiting",
            "In all workers' queues, at the moment of each scrape.",
            "short",
            {"{{engine}}": total(f"ringmill_engine_queue_depth{{{ENGINE}}}", "engine")},
        ),
        lines(
            "Mean wait",
            "Time in the queue, for each request that was answered.",
            "s",
            {
                "{{engine}}": ratio(
                    summed_rate("engine_queue_seconds_total", ENGINE, "engine"),
                    summed_rate("requests_total", f'{ENGINE}, status="OK"', "engine"),
                )
            },
        ),
        lines(
            "Refused for a full queue",
            "HTTP 429. Add instances, workers or replicas, or give the route another engine.",
            "reqps",
            by_engine("overloads_total"),
        ),
        lines(
            "Spills by engine",
            "Requests that a route sent past this engine, to the next in its list.",
            "reqps",
            by_engine("spills_total"),
        ),
        lines(
            "Spills by reason",
            "The engine had a full queue, was out of service, failed during the request, or was "
            "unable to do it.",
            "reqps",
            {"{{reason}}": summed_rate("spills_total", ENGINE, "reason")},
            stacked=True,
        ),
    ]


def _processes() -> list[timeseries.Panel]:
    def by_replica(series: str) -> dict[str, str]:
        # Other programs export `process_*` too.
        ours = f"{series} and on (job, instance) ringmill_build_info"
        return {"{{instance}}": total(ours, "instance")}

    return [
        lines(
            "Processor",
            "Of all of a replica's workers. 100% is one core.",
            SHARE,
            by_replica(f"rate(process_cpu_seconds_total{{{REPLICA}}}[{RECENTLY}])"),
            width=6,
        ),
        lines(
            "Resident memory",
            "Of all of a replica's workers. Pages that they share count once for each.",
            "bytes",
            by_replica(f"process_resident_memory_bytes{{{REPLICA}}}"),
            width=6,
        ),
        lines(
            "Workers",
            "Worker processes alive in each replica.",
            "none",
            {"{{instance}}": total(f"ringmill_workers{{{REPLICA}}}", "instance")},
            width=6,
        ).decimals(0),
        lines(
            "Self-tests",
            "An engine is tested when a worker starts, and after each fault until it passes.",
            "ops",
            {"{{result}}": summed_rate("engine_self_tests_total", ENGINE, "result")},
            width=6,
        ),
    ]


def _keys_and_certificate() -> list[timeseries.Panel]:
    def by_replica(gauge: str) -> str:
        return f"min by (instance) (ringmill_{gauge}{{{REPLICA}}})"

    return [
        lines(
            "Key store up",
            "0 while any of a replica's workers has an outage of the key store. Requests that "
            "name a key then fail. The log's key_store_failed says why.",
            "none",
            {"{{instance}}": by_replica("key_store_up")},
        )
        .max(1)
        .decimals(0),
        lines(
            "Reads of the key store",
            "Uses of a key by name that missed the cache. If there are many, raise key_cache_size.",
            "ops",
            {"{{instance}}": summed_rate("key_cache_misses_total", REPLICA, "instance")},
        ),
        lines(
            "Until the certificate expires",
            "Of the first to expire in the chain that each replica serves.",
            "dtdurations",
            {"{{instance}}": f"{by_replica('certificate_expiry_timestamp_seconds')} - time()"},
        ).no_value("No TLS"),
    ]


def _reloads_and_log() -> list[timeseries.Panel]:
    return [
        lines(
            "Failing reloads",
            "Replicas that cannot use their changed tokens, routes, certificates or master keys, "
            "and so keep the old ones in force. The log's reload_failed says why.",
            "none",
            {"{{what}}": total(f"ringmill_reload_failing{{{REPLICA}}}", "what")},
            width=8,
        ).decimals(0),
        lines(
            "Stalled log",
            "How long a write to standard error has been waiting. Meanwhile lines are queued.",
            "s",
            {"{{instance}}": total(f"ringmill_log_stalled_seconds{{{REPLICA}}}", "instance")},
            width=8,
        ),
        lines(
            "Lost log lines",
            "Lines a second, audit lines among them, that were dropped because the queue was full.",
            "cps",
            {"{{instance}}": summed_rate("log_lines_lost_total", REPLICA, "instance")},
            width=8,
        ),
    ]


def _legend(label: str) -> str:
    return "{{" + label + "}}"
