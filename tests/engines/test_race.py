"""The scheduler, on runners that only report work."""

from collections import Counter

from verifier.engines.race import Entrant, Lap, race
from verifier.language.errors import Unsupported


def runner(name, laps, log, result=None, to_come=0):
    for _ in range(laps):
        log.append(name)
        yield Lap(10, to_come)
    return result


def winner(running):
    try:
        while True:
            next(running)
    except StopIteration as end:
        return end.value


def test_the_runner_that_needs_least_work_wins_and_the_other_does_no_more():
    log = []
    entrants = [Entrant(runner("a", 50, log, "a")), Entrant(runner("b", 3, log, "b"))]
    assert winner(race(entrants)) == "b"
    assert "".join(log) == "abababa"


def test_work_is_divided_by_shares_after_handicaps():
    log = []
    entrants = [
        Entrant(runner("a", 40, log, "a"), share=4),
        Entrant(runner("b", 99, log)),
        Entrant(runner("c", 99, log), handicap=60),
    ]
    assert winner(race(entrants)) == "a"
    assert Counter(log) == {"a": 40, "b": 11, "c": 5}


def test_a_reserve_has_one_lap_and_then_waits_for_the_others_to_drop_out():
    def declining():
        yield from runner("b", 3, log)
        raise Unsupported("no")

    log = []
    assert winner(race([Entrant(runner("a", 3, log, "a"), share=0), Entrant(declining())])) == "a"
    assert "".join(log) == "abbbaa"
    assert winner(race([Entrant(declining()), Entrant(map(Lap, [1, 2]))])) is None


def test_a_gloomy_guess_slows_a_runner_but_never_stops_it():
    log = []
    gloomy = Entrant(runner("a", 3, log, "a", to_come=10_000))
    assert winner(race([gloomy, Entrant(runner("b", 10**6, log))])) == "a"
    assert 50 < log.count("b") < 200


def test_a_latecomer_is_made_only_when_the_race_has_gone_on_for_a_while():
    def latecomers(laps):
        for name in "abc":
            made.append(name)
            yield Entrant(runner(name, laps, [], name))

    made = []
    assert (winner(race((), latecomers(5))), made) == ("a", ["a"])
    made = []
    assert (winner(race((), latecomers(5_000))), made) == ("a", ["a", "b"])
