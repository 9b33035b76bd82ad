"""The queueing simulation against closed forms, and the search for the fewest servers."""

import math
from decimal import Decimal, localcontext

import numpy as np
import pytest

from ringmill_accel import TooLargeError
from ringmill_accel.lab.size.queueing import (
    HOST,
    Demand,
    Traffic,
    fewest_servers,
    percentile,
    waiting_times,
)

REQUESTS = 200_000
SERVICE_US = 100


def one_kind(load, host_us=0, device_us=SERVICE_US, requests=REQUESTS, seed=0):
    rate = load / SERVICE_US * 1e6
    return Traffic([Demand("core", 1, host_us, device_us)], rate, requests, seed)


def md1_waits_at_most(load, services):
    """Erlang's formula, with time in service times. Its terms alternate, so it needs digits."""
    with localcontext(prec=60):
        terms = ((k, Decimal(load) * (k - Decimal(services))) for k in range(int(services) + 1))
        total = sum((x**k if k else 1) / Decimal(math.factorial(k)) * (-x).exp() for k, x in terms)
    return (1 - load) * float(total)


def erlang_c(servers, load):
    """The share of requests that wait in M/M/c."""
    all_busy = load**servers / math.factorial(servers) * servers / (servers - load)
    return all_busy / (all_busy + sum(load**k / math.factorial(k) for k in range(servers)))


@pytest.mark.parametrize(
    ("servers", "waits"), [(1, [0, 9, 10, 11, 0]), (2, [0, 0, 1, 2, 0]), (3, [0, 0, 0, 0, 0])]
)
def test_a_short_queue_that_can_be_followed_on_paper(servers, waits):
    arrivals, services = np.array([0.0, 1, 2, 3, 30]), np.array([10.0, 2, 2, 1, 5])
    assert waiting_times(arrivals, services, servers).tolist() == waits


@pytest.mark.parametrize("load", [0.3, 0.6, 0.8])
@pytest.mark.parametrize("resource", ["core", HOST])
def test_md1_has_the_mean_and_the_distribution_of_the_closed_form(load, resource):
    traffic = one_kind(load) if resource == "core" else one_kind(load, SERVICE_US, 0)
    counts = {HOST: 1, resource: 1}
    mean = load / (2 * (1 - load)) * SERVICE_US
    assert traffic.mean_wait(resource, counts) == pytest.approx(mean, rel=0.04)

    waits = (traffic.latencies(counts) - SERVICE_US) / SERVICE_US
    for limit in (0, 0.5, 1, 2, 4):
        assert np.mean(waits <= limit) == pytest.approx(md1_waits_at_most(load, limit), abs=0.01)
    assert md1_waits_at_most(load, percentile(waits, 99)) == pytest.approx(0.99, abs=0.004)


@pytest.mark.parametrize(("servers", "load"), [(1, 0.5), (4, 2.8), (16, 12)])
def test_mmc_follows_erlangs_c_formula(servers, load):
    source = np.random.default_rng(1)
    arrivals = source.exponential(1 / load, 2 * REQUESTS).cumsum()
    waits = waiting_times(arrivals, source.exponential(1, 2 * REQUESTS), servers)
    waiting, drain = erlang_c(servers, load), servers - load
    assert np.mean(waits > 0) == pytest.approx(waiting, abs=0.01)
    assert waits.mean() == pytest.approx(waiting / drain, rel=0.1)
    assert percentile(waits, 99) == pytest.approx(math.log(100 * waiting) / drain, rel=0.1)


def test_a_mixture_waits_as_pollaczek_and_khinchine_say():
    demands = [Demand("core", 9, 0, 10), Demand("core", 1, 0, 210), Demand("other", 10, 0, 5)]
    traffic = Traffic(demands, 40_000, REQUESTS, seed=0)
    assert traffic.loads == pytest.approx({"core": 0.6, "other": 0.1, HOST: 0})
    arrivals_a_us, second_moment = 0.02, 0.9 * 10**2 + 0.1 * 210**2
    assert traffic.mean_wait("core", {"core": 1, "other": 1, HOST: 1}) == pytest.approx(
        arrivals_a_us * second_moment / (2 * (1 - 0.6)), rel=0.06
    )


@pytest.mark.parametrize(("host_us", "device_us"), [(100, 40), (40, 100)])
def test_two_fixed_stages_in_a_row_wait_only_as_long_as_the_slower_one(host_us, device_us):
    """Friedman's theorem for queues in tandem."""
    both = one_kind(0.7, host_us, device_us, requests=10_000).latencies({"core": 1, HOST: 1})
    alone = one_kind(0.7, requests=10_000).latencies({"core": 1, HOST: 1})
    assert np.allclose(both, alone + 40)


def test_the_seed_decides_the_run():
    first, again, other = (
        one_kind(0.5, requests=1000, seed=seed).latencies({"core": 1, HOST: 1}).tolist()
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_second_core_is_needed_where_the_closed_form_says():
    assert md1_waits_at_most(0.5, 3) < 0.99 < md1_waits_at_most(0.5, 3.7)
    traffic = one_kind(0.5)
    assert fewest_servers(traffic, 4.7 * SERVICE_US, {}) == {"core": 1, HOST: 1}
    assert fewest_servers(traffic, 4.0 * SERVICE_US, {}) == {"core": 2, HOST: 1}


def test_no_count_of_the_answer_can_be_lowered():
    demands = [Demand("a", 5, 30, 200), Demand("b", 3, 10, 90), Demand("software", 2, 150, 0)]
    traffic = Traffic(demands, 300_000, 20_000, seed=0)
    counts = fewest_servers(traffic, 240, {})
    assert counts.keys() == {"a", "b", HOST}
    assert percentile(traffic.latencies(counts), 99) <= 240
    for name, count in counts.items():
        fewer = traffic.latencies(counts | {name: count - 1})
        assert percentile(fewer, 99) > 240 or traffic.loads[name] > 0.95 * (count - 1)


def test_an_overloaded_queue_is_no_answer_however_loose_the_target():
    assert fewest_servers(one_kind(3.001, requests=1000), 1e12, {})["core"] == 4


@pytest.mark.parametrize(("slow_share", "reachable"), [(0.9, True), (1, True), (1.1, False)])
def test_slow_work_rules_out_a_target_only_if_it_is_over_one_percent(slow_share, reachable):
    demands = [Demand("core", 100 - slow_share, 1, 10), Demand("core", slow_share, 1, 1000)]
    counts = fewest_servers(Traffic(demands, 20_000, 10_000, seed=0), 50, {})
    assert (counts is not None) == reachable


def test_a_given_host_is_kept_or_found_too_small():
    traffic = one_kind(2.5, host_us=SERVICE_US, requests=10_000)
    assert fewest_servers(traffic, 400, {HOST: 64})[HOST] == 64
    assert fewest_servers(traffic, 1e12, {HOST: 2}) is None
    assert fewest_servers(traffic, 210, {HOST: 3}) is None


def test_traffic_past_the_limit_is_refused():
    with pytest.raises(TooLargeError, match="5,000 busy, and the limit is 4,096"):
        one_kind(5000)
