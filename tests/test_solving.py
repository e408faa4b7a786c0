"""How `auto` shares its effort among engines that it can pause."""

import pytest

from tests.engines.test_cpsat import choosing
from tests.engines.test_sat import pigeons
from tests.support import question
from verifier import solving
from verifier.engines import cpsat, sat
from verifier.engines.counting import enumeration
from verifier.engines.engine import SECOND, Effort, Engine
from verifier.language.errors import Unsupported

DIE = 'kind = "counting"\n[state]\ndie = "range(6)"\n'


class Worker:
    """An engine that needs so many thousand units, and then answers or declines."""

    def __init__(self, needs, declines=False):
        self.needs, self.declines = needs, declines
        self.starts = self.done = self.unwound = 0

    def __call__(self, asked, effort):
        self.starts += 1
        try:
            for step in range(self.needs):
                self.done += 1
                effort.reached = f"step {step}"
                effort.spend(1000)
        finally:
            self.unwound += 1
        if self.declines:
            raise Unsupported("it is too hard")
        return enumeration.solve(asked, effort)


@pytest.fixture
def settle(monkeypatch):
    def among(*engines, **options):
        monkeypatch.setattr(solving, "offered_for", lambda asked: list(engines))
        return solving.Solver(**options).settle(question(DIE, "count(die < 2)"))

    return among


def test_two_engines_cost_twice_the_better_one_and_the_loser_is_unwound(settle):
    slow, quick = Worker(10**6), Worker(5000)
    settled = settle(Engine("sat", slow, SECOND // 10), Engine("search", quick, SECOND // 10))
    assert (settled.finding.value, settled.engines) == (2, ["search"])
    assert (quick.starts, quick.done, slow.starts, slow.unwound) == (1, 5000, 1, 1)
    assert abs(slow.done - quick.done) <= 21


def test_a_reserve_starts_again_once_the_others_have_declined(settle):
    reserve, unused, other = Worker(500), Worker(1), Worker(900, declines=True)
    engines = [Engine("cpsat", unused, 0, 0), Engine("sat", reserve, SECOND // 10, 0)]
    assert settle(*engines, Engine("search", other)).engines == ["sat"]
    assert (reserve.starts, reserve.done, other.done, unused.starts) == (2, 101 + 500, 900, 0)


def test_a_paused_sat_solver_does_just_the_work_of_one_that_ran_alone(settle):
    def refute(asked, effort):
        runs.append((sat.decide(pigeons(8, 7), effort), effort.spent))
        return enumeration.solve(asked, effort)

    runs, rival = [], Worker(10**6)
    refute(question(DIE, "count()"), Effort())
    assert settle(Engine("sat", refute, 1), Engine("search", rival, 1)).engines == ["sat"]
    assert runs[0] == runs[1]
    assert rival.done > 50


def test_cpsat_starts_again_with_larger_allowances_until_its_list_is_whole(settle):
    def list_all(asked, effort):
        found.extend(cpsat.solutions(*choosing(7, 16), 10**5, effort))
        return enumeration.solve(asked, effort)

    found, rival = [], Worker(10**6)
    assert settle(Engine("cpsat", list_all, 1), Engine("search", rival, 1)).engines == ["cpsat"]
    assert len(found) == 11440
    assert rival.done > 20


def test_standings_say_how_far_each_engine_got(settle):
    heard = []
    engines = [Engine("sat", Worker(9, True)), Engine("search", Worker(3000, True), method="sweep")]
    with pytest.raises(solving.Unsettled, match="sat: it is too hard; search: it is too hard"):
        settle(*engines, on_standings=heard.append)
    assert [standing[:5] for standing in heard[0]] == [
        ("sat", "", 9000, "step 8", "sat: it is too hard"),
        ("search", "sweep", 2_001_000, "step 2000", ""),
    ]
