"""Processes with interchangeable objects, against the same processes with nothing merged."""

import random
from dataclasses import replace
from fractions import Fraction
from unittest import mock

import pytest

from tests.support import question, read, settle, written
from verifier.compile import interchange as compiled
from verifier.engines import play, tuning
from verifier.engines.engine import Effort
from verifier.engines.play.solved import Solved
from verifier.engines.quotient import solving
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.bounds import Valuations
from verifier.kernel.proofs.quotient import Indifference, Quotient
from verifier.kernel.quotient import merged
from verifier.language.errors import Unsupported
from verifier.model.answers import of_process
from verifier.model.interchange import Casting, Interchange
from verifier.report.explain.quotient import explain


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(tuning, "UNMERGED_DRAWS", 0)
    monkeypatch.setattr(tuning, "LEAST_ORDER", 2)


def process(state, start, stop, **moves):
    lines = ['kind = "process"', f'rules.stop = "{stop}"']
    lines += [f'state.{name} = "{domain}"' for name, domain in state.items()]
    lines += [f'start.{name} = "{value}"' for name, value in start.items()]
    for move, keys in moves.items():
        lines += [f'moves.{move}.{key} = "{value}"' for key, value in keys.items()]
    return "\n".join(lines)


def collector(stop="len(got) == 4", **changes):
    move = {"random.c": "range(4)", "next.got": "got | {c}", "next.last": "c"} | changes
    state = {"got": "subsets(range(4))", "last": "range(4)"}
    return process(state, {"got": "set()", "last": 0}, stop, buy=move)


def ring(stop="a == b", **changes):
    move = {
        "pick.far": "[1, 2]",
        "random.to": "[(a + far) % 5, (a - 1) % 5, (a - 1) % 5]",
        "next.a": "to",
        "next.b": "(b + (far == 2)) % 5",
        "cost": "far",
    }
    return process({"a": "range(5)", "b": "range(5)"}, {"a": 0, "b": 2}, stop, hop=move | changes)


URNS = process(
    {"balls": "array(3, range(4))", "turn": "range(5)"},
    {"balls": "[1, 0, 0]", "turn": 0},
    "turn == 4 or max(balls) == 3",
    drop={
        "pick.shut": "range(3)",
        "random.urn": "[u for u in range(3) if u != shut]",
        "weight": "1 + balls[urn]",
        "next.balls": "put(balls, urn, balls[urn] + 1)",
        "next.turn": "turn + 1",
        "gain": "balls[urn]",
    },
)
VOTERS = process(
    {"likes": "array(3, ['x', 'y', 'z'])"},
    {},
    "len(set(likes)) == 1",
    talk={
        "random.two": "permutations(range(3), 2)",
        "next.likes": "put(likes, two[0], likes[two[1]])",
    },
)
SHUFFLE = process(
    {"seat": "permutations(range(4))"},
    {"seat": "[1, 2, 3, 0]"},
    "all(seat[i] == i for i in range(4))",
    swap={
        "random.i": "range(4)",
        "random.j": "set(range(4)) - {i}",
        "next.seat": "put(put(seat, i, seat[j]), j, seat[i])",
    },
)


def album(**changes):
    """Each sticker is wanted twice."""
    move = {"random.c": "'dbca'", "next.has": "{k: min(2, has[k] + (k == c)) for k in has}"}
    state, start = {"has": "tables('cabd', range(3))"}, {"has": "{k: 0 for k in 'abcd'}"}
    return process(state, start, "all(has[k] == 2 for k in has)", buy=move | changes)


FOLLOWERS = process(
    {"heeds": "tables('xzy', 'xyz')", "turn": "range(3)"},
    {"heeds": "{'x': 'y', 'y': 'y', 'z': 'x'}", "turn": 0},
    "turn == 2",
    defer={
        "random.who": "'xyz'",
        "next.heeds": "{k: heeds[heeds[k]] if k == who else heeds[k] for k in heeds}",
        "next.turn": "turn + 1",
        "gain": "heeds[who] == who",
    },
)
ALL = {0, 1, 2, 3}
CASES = [
    (collector(), "expected_cost()", ALL),
    (collector(), "cost_variance()", ALL),
    (collector("len(got) == 2"), "P(last in got)", ALL),
    (
        collector(**{"random.c": "range(1, 5)", "next.got": "got | {c - 1}", "next.last": "c - 1"}),
        "expected_cost()",
        ALL,
    ),
    (ring(), "expected_cost()", {0, 1, 2, 3, 4}),
    (URNS, "expected_gain()", {0, 1, 2}),
    (URNS, "P(max(balls) == 3)", {0, 1, 2}),
    (VOTERS, "P('x' in likes)", {0, 1, 2}),
    (VOTERS, "expected_cost(given=likes[0] == likes[1] == likes[2])", {0, 1, 2}),
    (SHUFFLE, "expected_cost()", ALL),
    (album(), "expected_cost()", set("abcd")),
    (album(cost="1 + has['c']"), "expected_cost()", set("abd")),
    (FOLLOWERS, "expected_gain()", set("xyz")),
    # One object stands apart, in each place where it could.
    (collector("len(got) == 4 or got == {0}"), "expected_cost()", {1, 2, 3}),
    (collector(cost="1 + (c == 0)"), "expected_cost()", {1, 2, 3}),
    (collector(weight="1 + (c == last == 0)"), "expected_cost()", {1, 2, 3}),
    (collector(gain="0 in got"), "expected_gain()", {1, 2, 3}),
    (collector(**{"random.c": "[0, 0, 1, 2, 3]"}), "expected_cost()", {1, 2, 3}),
    (
        collector(**{"random.c": "weighted({0: 0.1, 1: 1, 2: 1, 3: 1})"}),
        "expected_cost()",
        {1, 2, 3},
    ),
    (collector("len(got) == 2"), "P(0 in got)", {1, 2, 3}),
    (collector("len(got) == 2"), "expected_cost(given=last == 0)", {1, 2, 3}),
    (collector("len(got) == 2"), "distribution(got == {0} or last == 0)", {1, 2, 3}),
]


def plain_value(puzzle, source):
    asked = question(puzzle, source)
    return judge.check(asked, play.solve(asked, Effort()).evidence).value


@pytest.mark.parametrize(("puzzle", "source", "objects"), CASES, ids=range(len(CASES)))
def test_merging_keeps_the_value(eager, puzzle, source, objects):
    asked = question(puzzle, source)
    evidence = solving.solve(asked, Effort()).evidence
    afresh = question(puzzle, source)
    finding = judge.check(afresh, read(afresh, written(evidence)))
    assert (finding.value, finding.trust) == (plain_value(puzzle, source), "compiled")
    assert set(evidence.objects) == objects
    assert "were merged" in explain(asked, evidence, finding.value, full=True)[0].text


def test_random_near_symmetries_keep_the_value(eager):
    twists = ["0", "a == b", "(a - b) % 5 == 1", "a == 3", "a < b", "a == 4 and b == 1", "to == 0"]
    outcomes = []
    for seed in range(16):
        rng = random.Random(seed)
        key, twist = rng.choice(["cost", "weight", "next.b"]), rng.choice(twists)
        puzzle = ring(**{key: f"(b + ({twist})) % 5" if key == "next.b" else f"1 + ({twist})"})
        asked = question(puzzle, "expected_cost()")
        try:
            evidence = solving.solve(asked, Effort()).evidence
        except Unsupported:
            evidence = None
        else:
            assert judge.check(asked, evidence).value == plain_value(puzzle, "expected_cost()")
        outcomes.append(evidence is not None)
        assert outcomes[-1] == (twist in twists[:3]), puzzle
    assert 3 < sum(outcomes) < 13


def forged(asked, honest):
    """The honest puzzle's symmetry and refutations, with tables that suit the merged graph."""
    evidence = solving.solve(question(*honest), Effort()).evidence
    world = merged(asked.instance, Interchange(evidence.objects, evidence.ring, evidence.roles))
    solved = []
    of_process(asked, lambda graph: solved.append(Solved(graph, Effort())) or solved[-1], world)
    return replace(evidence, valuations=Valuations(tuple(each.valuation for each in solved)))


COST = "expected_cost()"
FORGERIES = [
    (ring("a == b or (a, b) == (3, 1)"), COST, ring()),
    (ring(cost="far + ((a, b) == (3, 1))"), COST, ring()),
    (ring(weight="1 + ((a, b, to) == (3, 1, 2))"), COST, ring()),
    (ring(when="far == 1 or (a, b) != (3, 1)"), COST, ring()),
    (ring(cost="far + 0 // ((a, b) != (3, 1))"), COST, ring()),
    (ring(**{"next.a": "to if (a, b) != (3, 1) else b"}), COST, ring()),
    (
        ring(**{"random.to": "[(a + far) % 5, (a - 1) % 5, (a - 1 + 2 * (a == 3)) % 5]"}),
        COST,
        ring(),
    ),
    (collector(**{"random.c": "[0, 0, 1, 2, 3]"}), COST, collector()),
    (album(cost="1 + (has == {'a': 2, 'b': 0, 'c': 1, 'd': 1})"), COST, album()),
    (collector(gain="got == {1, 3}"), "expected_gain()", collector()),
    (collector("len(got) == 2"), "P(got == {1, 3})", collector("len(got) == 2")),
]


@pytest.mark.parametrize(("puzzle", "source", "honest"), FORGERIES, ids=range(len(FORGERIES)))
def test_a_near_symmetry_is_rejected_without_the_guard(eager, monkeypatch, puzzle, source, honest):
    monkeypatch.setattr("verifier.kernel.quotient.hold_against_the_evaluator", lambda *_: None)
    asked = question(puzzle, source)
    evidence = forged(asked, (honest, COST))
    with pytest.raises(Rejected, match=r"LRAT|malformed"):
        judge.check(asked, evidence)
    interchange = Interchange(evidence.objects, evidence.ring, evidence.roles)
    rules = [None, *asked.instance.puzzle.moves.values()]
    assert not all(solving._indifference(asked, interchange, x, [], Effort()) for x in rules)


@pytest.mark.parametrize(
    "change",
    [
        {"ring": False},
        {"objects": (0, 1, 2, 3)},
        {"objects": (0, 1, 2, 3, 4, 5)},
        {"objects": (0, 1, 2, 3, 4, 0)},
        {"roles": ((True,), (False,))},
        {"roles": ((True,),)},
        {"indifferences": ()},
        {
            "indifferences": (
                Indifference((), ""),
                Indifference((Casting((False,)), Casting((True,))), ""),
            )
        },
    ],
)
def test_altered_evidence_is_rejected(eager, change):
    asked = question(ring(), COST)
    evidence = solving.solve(asked, Effort()).evidence
    assert judge.check(asked, evidence).value > 0
    with pytest.raises(Rejected):
        judge.check(asked, replace(evidence, **change))


def test_the_guard_notices_a_compiler_that_sees_no_difference(eager, monkeypatch):
    asked = question(ring(cost="far + a"), COST)
    evidence = forged(asked, (ring(), COST))
    monkeypatch.setattr(compiled._Twins, "_require_equal", lambda *_: None)
    with pytest.raises(Rejected, match="symmetry and the evaluator differ"):
        judge.check(asked, evidence)


def test_a_hidden_state_is_never_merged(eager):
    evidence = solving.solve(question(collector(), COST), Effort()).evidence
    with pytest.raises(Rejected, match="another sort of question"):
        judge.check(question(collector(observe="c"), COST), evidence)


def test_the_coupon_collector_by_an_array_of_flags():
    move = {"random.toy": "range(30)", "next.has": "put(has, toy, True)"}
    puzzle = process({"has": "array(30, bool)"}, {"has": "[False] * 30"}, "all(has)", buy=move)
    settled = settle(puzzle, COST)
    assert isinstance(settled.evidence, Quotient)
    assert settled.finding.value == sum(Fraction(30, k) for k in range(1, 31))


def test_every_face_of_a_die_twice():
    move = {"random.f": "range(1, 7)", "next.n": "{g: min(2, n[g] + (g == f)) for g in n}"}
    state, start = {"n": "tables(range(1, 7), range(3))"}, {"n": "{f: 0 for f in range(1, 7)}"}
    asked = question(process(state, start, "min(n[f] for f in n) == 2", roll=move), COST)
    with mock.patch.object(tuning, "UNMERGED_DRAWS", 0):
        evidence = solving.solve(asked, Effort()).evidence
    assert judge.check(asked, evidence).value == Fraction(390968681, 16200000)


def test_older_evidence_gives_a_table_one_flag(eager):
    text = ring() + '\nstate.t = "tables([0, 1], bool)"'
    evidence = solving.solve(question(text, COST), Effort()).evidence
    older = replace(evidence, roles=((True,), (True,), (False,)))
    assert judge.check(question(text, COST), older).value == plain_value(ring(), COST)


def test_a_table_in_the_state_keeps_its_meaning_under_a_renaming(eager):
    """Were the image of `t` its one item, the two sides would read a `len(t)` of 1 and of 2."""
    text = process(
        {"x": "range(4)", "t": "tables([0], ['ab', 'cd'])", "n": "range(2)"},
        {"x": 0, "t": "{0: 'ab'}", "n": 0},
        "n == 1",
        go={"random.d": "[0, 1]", "next.x": "(x + d) % 4", "next.n": 1},
    )
    for place, chance in enumerate([Fraction(1, 2), 0, 0]):
        assert settle(text, f"P(x == {place} + len(t))").finding.value == chance


@pytest.mark.parametrize("dead_end", [{"when": "False"}, {"pick.k": "[]"}])
def test_a_move_that_is_never_legal_may_mention_its_draws(eager, dead_end):
    move = {"random.c": "range(4)", "next.got": "got | {c}"}
    state, start = {"got": "subsets(range(4))"}, {"got": "set()"}
    asked = question(
        process(state, start, "len(got) == 4", buy=move, never=dead_end | move), "expected_cost()"
    )
    assert judge.check(asked, solving.solve(asked, Effort()).evidence).value == Fraction(25, 3)
