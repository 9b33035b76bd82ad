import asyncio

from ringmill.server.front.cohorts import Cohorts


def test_an_endless_stream_of_calls_holds_none_for_long():
    async def arrivals_before_the_first_is_answered():
        cohorts = Cohorts()
        calls = [cohorts.join()]
        while not calls[0].done() and len(calls) < 1000:
            calls.append(cohorts.join())
            await asyncio.sleep(0)
        assert all(call.done() for call in calls)
        return len(calls)

    assert asyncio.run(arrivals_before_the_first_is_answered()) == 32


def test_a_cancelled_call_does_not_strand_its_cohort():
    async def is_answered_within_five_turns():
        cohorts = Cohorts()
        gone, stays = cohorts.join(), cohorts.join()
        gone.cancel()
        for _ in range(5):
            await asyncio.sleep(0)
        return stays.done()

    assert asyncio.run(is_answered_within_five_turns())
