"""Claims for every n, and about real numbers. What is proved must hold wherever it is tried, by
the plain evaluator and the engines for finite puzzles, or by sampling.

A false claim goes straight to the prover. Otherwise a small case would refute it first, and no
fault in the regions could show.
"""

import random
import re
import statistics
import traceback
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from tests import support
from tests.soundness import harness
from tests.soundness.forgery import forged
from tests.soundness.harness import Find
from verifier.engines.engine import SECOND, Effort, OutOfEffort
from verifier.engines.regions.cases import Cases
from verifier.engines.regions.refuting import Refuter
from verifier.engines.regions.search import Attempts
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.regions.domains import any_of, opened
from verifier.kernel.regions.numbers import Unknown, plain, ratio
from verifier.kernel.regions.polynomials import collected
from verifier.kernel.regions.reasoning import Reasoner
from verifier.kernel.regions.region import assume, explore
from verifier.language.errors import Failure, OverLimit, PlacedError, PuzzleError, Unsupported
from verifier.language.operations import OPERATIONS
from verifier.language.questions import ForEvery
from verifier.language.values import show
from verifier.model import tallies
from verifier.solving import Solver, Unsettled

_FORMS = """\
# + #; # - #; # * #; -#; abs(#); # // K; # % K; # / K; # / #; # // #; # % #; # ** 2; floor(#)
ceil(#); round(#); round(#, 1); int(#); min(#, #); max([#, #, #]); sorted([#, #, #])[1]; 2 ** #
(2/3) ** #; (-1) ** #; V ** V; harmonic(V); factorial(V); comb(V, 2); comb(V, V); perm(V, 3)
xor(V, V); xor(V, V + 1, K); V & 3; V >> 1; 1 << V; divmod(#, K)[1]; (# if # < # else #)
# == #; # >= #; (# and #); (# or #); (not #)
# in range(K); # in range(V, 2 * V + 9, K); # in range(-9, V); # in {0, V}
# in range(2000); # in range(V, inf); # in reals(0, 3); # in (1, V); len({V, V, 1}); len(range(V))
len(range(9, V, -K)); sum(range(V)); sum(i * V for i in range(V, 9)); mean([#, #]); prod([#, #])
sum(abs(i - V) for i in range(V)); sum(i >= j for i in range(V) for j in range(V) if 2 * j > V)
any(i == V for i in range(V)); all(i < 4 for i in range(V)); [3, 1, 4][V % 3]; {0: 5, 1: V}[V % 2]
gcd(V % 4, 6); [V, #] == [#, V]; [V, #] < [#, V]; index([V, 2, #], 2); tally([V % 2, 1])[1]
max([V, #], key=lambda y: -y); reduce(lambda a, b: a * b - 1, [#, #]); f(V); at(n - m, n=V)
len([V] * m); [5, V, 7][:: m + 1][-1]; enumerate([V], V)[0][0]; len(combinations([1, V], m))
sum(i % K for i in range(V, 9)); len([i for i in range(9, V, -K) if (i + V) % 2])
sum((i + j) % 2 * j for i in range(V) for j in range(i)); any(i // K == V for i in range(-3, V, 2))
sum((-1) ** i * i for i in range(V)); sum(i * i % 3 + i // 2 % 2 for i in range(V))
index(range(-9, 2000), V); len(product([V, 1], repeat=m))
[V, V] in array(2, range(V)); put([1, 2], V % 2, #)[0]; sum(map_(abs, [#, V]))"""
FORMS = re.split(r"; |\n", _FORMS)
_ARITHMETIC = {
    "kind": "counting",
    "params": {"n": 0, "m": 0, "x": 0},
    "define": {
        "f": "lambda k: 0 if k % 3 == 0 else 1 + f(k - 1)",
        "map_": "lambda g, row: [g(y) for y in row]",
    },
}
_RANGES = {"n": "range(-inf, inf)", "m": "range(0, inf)", "x": "reals(-inf, inf)"}
_OUT_OF_REACH = "out of reach"


def expression(rng, depth, form=None):
    if not depth:
        return rng.choice(["n", "n", "m", "m", "x", "1", "3"])
    parts = {
        "#": lambda: expression(rng, rng.randrange(depth)),
        "V": lambda: rng.choice(["n", "m", "m", "(m + 1)", "(n - m)"]),
        "K": lambda: rng.choice("2345"),
    }
    return "(" + re.sub("[#VK]", lambda slot: parts[slot[0]](), form or rng.choice(FORMS)) + ")"


def disagreement(rng, text, tally):
    """The expression is worked out on unknowns, and only then are they held to one point. Some run
    must get there, with the plain value or with none."""
    instance = support.instance(harness.text(_ARITHMETIC))
    node = instance.puzzle.expression(text)
    point = {"n": rng.randint(-4, 6), "m": rng.randint(0, 5), "x": Fraction(rng.randint(-9, 9), 4)}
    point["x"] = instance.value(instance.puzzle.expression(show(point["x"])))
    try:
        wanted = instance.at(point).value(node)
    except PuzzleError:
        wanted = _OUT_OF_REACH
    except OverLimit:
        return None

    def run(region):
        case = Reasoner(region, (), None).opened(instance)
        for name, values in _RANGES.items():
            domain = opened(instance.value(instance.puzzle.expression(values)))
            case = case.at({name: any_of(region, name, domain)})
            assume(abs(case.params[name] - point[name]) <= 3)  # to spare most of the regions
        try:
            value = case.value(node)
        except (PlacedError, Failure):
            value = _OUT_OF_REACH
        assume(all(case.params[name] == point[name] for name in point))
        if value is _OUT_OF_REACH:
            return value
        for number, atom in enumerate(region.atoms[:]):  # so that a false axiom loses the point
            parts = [ratio(region, {(x,): 1}) for x in region.xors.get(number, ())]
            if given := parts or atom.arguments:
                true = (atom.function or OPERATIONS["xor"])(*map(at_the_point, given))
                region.learn(collected([((number,), 1), ((), -true)]))
                region.learn(collected([((number,), -1), ((), true)]))
        assume(not region.is_refuted())
        return bool(value == wanted)

    def at_the_point(x):
        return plain(x) if isinstance(x, Unknown) else x

    try:
        found = [value for _, value in explore(run, Refuter(Effort(SECOND // 2)))]
    except (OutOfEffort, Unsupported):
        return None
    tally["expressions that agreed"] += True in found
    return None if True in found or _OUT_OF_REACH in found else f"{text} at {point} is {wanted}"


def _integrals(rng, tally):
    def linear():
        terms = (f"{rng.randint(-2, 3)} * {name}" for name in rng.sample(["a", "b[0]", "b[1]"], 2))
        return rng.choice([" + ".join(terms), "max(b)", "abs(a - min(b))", "a * die", "sum(b)"])

    def condition():
        test = f"{linear()} {rng.choice(['<', '>=', '!='])} {rng.choice([linear(), '1/2', '1'])}"
        return f"({test} {rng.choice(['and', 'or'])} {condition()})" if rng.random() < 0.4 else test

    state = {"a": "reals(-1, 2)", "b": "array(2, reals(0, 1))", "die": "weighted({1: 2, 3: 1})"}
    tables = {"kind": "counting", "state": state}
    value = rng.choice([condition(), f"({linear()}) * ({linear()})", f"floor({linear()})"])
    text = f"E({value}, given={condition()})"
    asked = support.question(harness.text(tables), text)
    try:
        settled = Solver().settle(asked)
    except PuzzleError:  # the condition has no chance
        return
    truth = settled.finding.value

    def uniform(low, high):
        return low + (high - low) * Fraction(2 * rng.randrange(9973) + 1, 2 * 9973)

    states = (
        (uniform(-1, 2), (uniform(0, 1), uniform(0, 1)), rng.choice([1, 1, 3])) for _ in range(500)
    )
    met = (tallies.value_at(asked, state) for state in states)
    sample = [float(x) for x in met if x is not tallies.Valueless.EXCLUDED]
    if len(sample) > 50:
        tally["integrals held against sampling"] += 1
        slack = 6 * (statistics.pstdev(sample) + 0.3) / len(sample) ** 0.5
        if abs(statistics.fmean(sample) - truth) > slack:
            yield Find(
                "wrong integral", tables, (text, {}), f"{truth}, not {statistics.fmean(sample)}"
            )
    with suppress(Unsupported, OverLimit, OutOfEffort):  # one variable at a time, as for every n

        def swept(region):
            reasoner = Reasoner(region, (), None)
            return reasoner.answer(reasoner.adopted(asked))

        ((_, again),) = explore(swept, Refuter(Effort(SECOND)))
        tally["integrals that were done twice"] += 1
        if again != truth:
            yield Find("wrong integral", tables, (text, {}), f"{truth}, and then {again}")
    for _ in range(4):
        evidence = forged(rng, support.written(settled.evidence))
        if (shown := _shown_by(asked, evidence, tally)) not in (None, truth):
            yield Find("forgery accepted", tables, (text, {}), f"{shown}, not {truth}: {evidence}")


def _game(rng):
    amounts = sorted(rng.sample(range(1, 6), rng.randint(1, 3)))
    move = {"pick": {"k": amounts}, "when": "k <= x", "next": {"x": "x - k"}}
    move |= rng.choice([{}, {}, {"again": "k == 2"}, {"when": "k <= x and k != 2 * player"}])
    rules = {"stuck": rng.choice(["loses", "wins", "draws"])}
    rules |= rng.choice([{}, {}, {"win": "x == 2"}, {"lose": "x == 0"}, {"draw": "x == 1"}])
    return {"rules": rules, "moves": {"take": move}}, "winner()"


def _strategy(rng):
    move = {"pick": {"k": rng.sample(range(1, 4), 2)}, "when": "k <= x", "next": {"x": "x - k"}}
    move |= rng.choice([{}, {"cost": "k + 1"}])
    rules = {rng.choice(["goal", "stop"]): f"x <= {rng.randint(0, 2)}"}
    rules |= rng.choice([{}, {}, {"fail": "x == 0"}])
    return {"rules": rules, "moves": {"go": move}}, rng.choice(["fewest_moves()", "least_cost()"])


def _process(rng):
    steps = rng.choice([[-1, 1], [-1, 0, 1], [-1, 0], [-1, -1, 1], [-1, 0, 0]])
    move = {"random": {"by": steps}, "next": {"x": "min(x + by, n + 2)"}, "gain": "by + 2"}
    stop = rng.choice(["x == 0", "x == 0 or x == n + 2"])
    moves = {"step": move} | rng.choice([{}, {}, {"quit": {"next": {"x": 0}, "cost": "3 * x"}}])
    asked = ["expected_cost()", "P(x == 0)", *(["E(x)", "expected_gain()"] * (len(moves) == 1))]
    return {"rules": {"stop": stop}, "moves": moves}, rng.choice(asked)


def _claim(text, that):
    instance = support.instance(f'{text}\n[[claims]]\nfor.n = "range(0, inf)"\nthat = "{that}"')
    (claim,) = instance.puzzle.claims
    return ForEvery(instance, list(claim.sweep.items()), claim.that, support._judge("auto")._oracle)


def proof_of(claim, may_guess=True):
    """With no look at small cases first. None if it is stuck."""
    effort = Effort(3 * SECOND)
    with suppress(Unsupported, OutOfEffort):
        return (
            Attempts(claim, effort, Cases(claim, effort) if may_guess else None).solution().evidence
        )
    return None


def _holds_when_small(claim):
    cases = Cases(claim, Effort())
    try:
        return all(cases.holds(case) is not False for case in islice(cases.small_first(), 14))
    except PuzzleError:
        return False


def _shown_by(question, evidence, tally):
    try:
        with harness.deadline():
            value = judge.check(question, support.read(question, evidence)).value
    except (Rejected, PlacedError, Unsupported, Unsettled):
        tally["forgeries rejected"] += 1
        return None
    tally["forgeries that passed"] += 1
    return value


def _mistyped(rng, text):
    """With one number, comparison or sign changed."""
    slot = rng.choice(list(re.finditer(r"\b\d+\b|<=|==|>=| - | \+ ", text)))
    others = {"<=": "<", "==": "<=", ">=": ">", " - ": " + ", " + ": " - "}
    new = others.get(slot[0]) or str(abs(int(slot[0]) + rng.choice([-1, 1])))
    return text[: slot.start()] + new + text[slot.end() :]


def _arguments(rng, kind, tally):
    """An argument is guessed and written into the file. Then the file is altered, and whatever is
    still proved, by old evidence, by forged evidence or anew, must be true."""
    own, asked = {"game": _game, "strategy": _strategy, "process": _process}[kind](rng)
    tables = {"kind": kind, "params": {"n": 3}, "state": {"x": "range(n + 3)"}, "start": {"x": "n"}}
    tables |= own
    if not (found := proof_of(_claim(harness.text(tables), f"{asked} == {asked}"))):
        return
    tables["arguments"] = {"guess": dict(found.guesses[0].written)}
    value = tables["arguments"]["guess"]["value"]
    text = harness.text(tables)
    lost = f"inf if {tables['rules']['fail']} else " if "fail" in tables["rules"] else ""
    that = f"{asked} == (lambda x, player: {lost}{value})(n, 1)"
    honest = support.written(proof_of(claim := _claim(text, that), may_guess=False))
    tally["formulas held against the finite engines"] += 1
    if not _holds_when_small(claim):
        yield Find("wrong verdict", tables, (that, {}))
    for _ in range(4):
        altered = _mistyped(rng, f"{text}\0{that}").split("\0")
        if rng.random() < 0.3:  # the same slip in the argument and in the claim
            wrong = _mistyped(rng, value + " + 0")
            altered = [part.replace(value, wrong) for part in (text, that)]
        with suppress(PuzzleError):
            claim = _claim(*altered)
            if _holds_when_small(claim):
                continue
            tally["false claims"] += 1
            if proof_of(claim, may_guess=False):
                yield Find("wrong verdict", tables, (that, {}), "\n".join(altered))
            for evidence in (honest, support.written(found), forged(rng, honest)):
                if _shown_by(claim, evidence, tally) is True:
                    yield Find("forgery accepted", tables, (that, {}), f"{altered}{evidence}")


def trial(kind, seed, tally):
    rng = random.Random(seed)
    try:
        if kind != "counting":
            yield from _arguments(rng, kind, tally)
            return
        for _ in range(10):
            if detail := disagreement(rng, expression(rng, 2), tally):
                yield Find("wrong value", _ARITHMETIC, ("an expression", {}), detail)
        yield from _integrals(rng, tally)
    except (Exception, harness.Hang) as crash:
        problem = f"crashed ({type(crash).__name__})"
        yield Find(problem, {"kind": kind}, ("a trial", {}), traceback.format_exc(-4))
