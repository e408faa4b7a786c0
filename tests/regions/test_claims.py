"""What users may ask of infinitely many cases, and what they are told."""

import json
import sys
from pathlib import Path

import pytest

import verifier
from tests import support
from tests.regions.test_puzzles import text_of
from tests.shell import verifier as run
from verifier.kernel import certificate
from verifier.kernel.evidence import Rejected
from verifier.language.errors import PuzzleError
from verifier.language.intervals import Undecided
from verifier.solving import Unsettled

ARITHMETIC = 'kind = "counting"\nparams = {n = 1, m = 1, x = 0.5, y = 0.5}\n'
DICE = ARITHMETIC + 'state = {a = "range(1, n + 1)", b = "range(1, n + 1)"}\n'
PLANE = ARITHMETIC + 'state = {a = "reals(0, 1)", b = "reals(0, 1)"}\n'
LINE = ARITHMETIC + 'state.a = "reals(0, 1)"\n'
NATURAL, POSITIVE, REAL = "range(0, inf)", "range(1, inf)", "reals(-inf, inf)"
STAMPS = "any((n - 5 * k) % 3 == 0 for k in range(n // 5 + 1))"
MULTIPLES = "[k for k in range(1, n + 1) if k % 3 == 0 or k % 5 == 0]"


def rules_of(name):
    return text_of(name).partition("[[claims]]")[0]


def claimed(rules, that, **lists):
    lines = "".join(f'for.{name} = "{values}"\n' for name, values in lists.items())
    return f'{rules}\n[[claims]]\n{lines}that = "{that}"\n'


def ruling(rules, that, **lists):
    instance = support.instance(claimed(rules, that, **lists))
    return support._judge("auto").rule_on(instance, instance.puzzle.claims[0])


@pytest.mark.parametrize(
    ("rules", "that", "lists"),
    [
        (ARITHMETIC, "(n**5 - n) % 30 == 0", {"n": "range(-inf, inf)"}),
        (ARITHMETIC, "2**n > n and comb(n + 1, 2) == sum(range(n + 1))", {"n": NATURAL}),
        (ARITHMETIC, "n % 2 == 1 and n >= m", {"m": "[3, 5]", "n": "range(m, inf, 2)"}),
        (ARITHMETIC, "x * x + y * y >= 2 * x * y", {"x": REAL, "y": REAL}),
        (ARITHMETIC, "x + 1 / x >= 2", {"x": "reals(0, inf)"}),
        (DICE, "E(max(a, b)) == (n + 1) * (4 * n - 1) / (6 * n)", {"n": POSITIVE}),
        (DICE, "count(a + b == n + 1) == n and Var(a) == (n * n - 1) / 12", {"n": POSITIVE}),
        (DICE, "P((a + b) % 2 == 0) == 1/2 + n % 2 / (2 * n * n)", {"n": POSITIVE}),
        # Any postage from 8 on can be paid in stamps of 3 and 5.
        (ARITHMETIC, STAMPS, {"n": "range(8, inf)"}),
        (ARITHMETIC, f"len({MULTIPLES}) == n // 3 + n // 5 - n // 15", {"n": POSITIVE}),
        (ARITHMETIC, "len([i for i in range(n, n + 70) if i % 70 == 0]) == 1", {"n": POSITIVE}),
        (ARITHMETIC, "n > 99 or len([i for i in range(n) if i * i < 50]) < 9", {"n": POSITIVE}),
        (PLANE, "P(abs(a - b) < x) == 1 - (1 - x)**2", {"x": "reals(0, 1)"}),
        (PLANE, "possible(a * a + b * b < 1/4) and not possible(a * b > 1)", {}),
        (PLANE, "E(a + (1 - a) * b) == 3/4 and E(a * a) / E(a) == 2/3", {}),
        (LINE + 'state.deck = "permutations(range(52))"', "P(a < 1/3) == 1/3", {}),
        (LINE + 'state.k = "range(10**30)"', "P(a < 1/3) == 1/3", {}),
        (LINE + 'state.k = "weighted({1: 2, 3: 1})"', "E(a * k) == 5/6", {}),
        (
            ARITHMETIC + 'state.a = "weighted({1: n, 2 - 1: 3, 2: 1})"',
            "P(a == 2) == 1 / (n + 4)",
            {"n": POSITIVE},
        ),
        (ARITHMETIC + 'state.a = "array(20, reals(0, 1))"', "E(max(a)) == 20/21", {}),
        (ARITHMETIC, "(n + 10**5000) // 1000 > 0", {"n": POSITIVE}),
        (ARITHMETIC, "len([x] * min(n, 2) + [1, 2][:: min(n, 2)]) == 3", {"n": POSITIVE}),
        (ARITHMETIC, "len(combinations([n, 1, 2], min(n, 2))) == 3", {"n": POSITIVE}),
        (ARITHMETIC, "len(product([n], repeat=min(n, 2))) == 1", {"n": POSITIVE}),
        (ARITHMETIC, "enumerate([n], min(n, 2)) == [[min(n, 2), n]]", {"n": POSITIVE}),
        (ARITHMETIC, "index(range(1, 2000), min(n, 2)) == (n > 1)", {"n": POSITIVE}),
        (rules_of("ruin-fair"), "expected_cost() == 3 * (n - 3)", {"n": "[10**15]"}),
        (rules_of("hanoi-recurrence"), "f(n) == 2**n - 1", {"n": "[10**5]"}),
        (rules_of("take-three"), "valid(pattern) and wins(2)", {"n": "[10**30]"}),
    ],
)
def test_it_is_proved_at_the_level_rules(rules, that, lists):
    assert ruling(rules, that, **lists)[:2] == (True, "rules")


@pytest.mark.parametrize(
    ("rules", "that", "lists", "failing"),
    [
        (ARITHMETIC, "n * n < 10**9", {"n": NATURAL}, {"n": 31623}),
        (ARITHMETIC, "n % 1000 != 777 or n < 5000", {"n": NATURAL}, {"n": 5777}),
        (
            rules_of("one-three-four").replace("(1, 3, 4)", "(1, 2, 600)"),
            "wins(2) == (n % 3 == 0)",
            {"n": NATURAL},
            {"n": 600},
        ),
        (ARITHMETIC, STAMPS, {"n": "range(5, inf)"}, {"n": 7}),
        (ARITHMETIC, f"len({MULTIPLES}) < 467", {"n": POSITIVE}, {"n": 1000}),
        (ARITHMETIC, "x * x != 49", {"x": "reals(0, inf)"}, {"x": 7}),
        (ARITHMETIC, "n != 9 or m < 4", {"m": "[3, 4]", "n": NATURAL}, {"m": 4, "n": 9}),
        (
            rules_of("ruin-fair"),
            "expected_cost() < 10**12",
            {"n": "range(3, inf)"},
            {"n": 333333333337},
        ),
    ],
)
def test_the_least_failing_case_is_named(rules, that, lists, failing):
    assert ruling(rules, that, **lists).failing == failing


@pytest.mark.parametrize(
    ("rules", "that", "lists", "told"),
    [
        (PLANE, "P(a * b < 1/2) > 0", {}, "in `a * b < 1/2`, this is curved"),
        (PLANE, "E(a / (1 + b)) > 0", {}, "`a / (1 + b)` is curved"),
        (PLANE, "E(inf if a < b else 0) == inf", {}, "may be infinite"),
        (LINE + 'state.k = "range(10**9)"', "P(a < k) > 0", {}, "too many values"),
        (PLANE, "maximum(a) == 1", {}, "extremes"),
        (PLANE, "distribution(a)[0] == 0", {}, "continuous"),
        (PLANE, "P(a < sqrt(1/2)) > 0", {}, "only by bounds"),
        (ARITHMETIC, "gcd(n, n + 1) == 1", {"n": POSITIVE}, "cases that were tried, from n = 1 to"),
        (
            ARITHMETIC + 'state.a = "array(n, bool)"',
            "n > 3 and P(a[0]) == 1/2 or n <= 3",
            {"n": POSITIVE},
            "may size a range, but not an array",
        ),
        (rules_of("hanoi-recurrence"), "f(n) == 2**n", {"n": "[10**5]"}, "could not be shown"),
        (rules_of("false-doubling"), "expected_gain() == 0", {}, "by too little, as at stake = 1"),
    ],
)
def test_an_unknown_says_what_is_out_of_reach(rules, that, lists, told, monkeypatch):
    monkeypatch.setattr("verifier.engines.tuning.SEARCH_FOR_A_CASE", 20_000)
    with pytest.raises(Unsettled) as raised:
        ruling(rules, that, **lists)
    assert told in str(raised.value)


def test_a_root_inside_a_domain_is_not_taken_to_differ_from_every_real():
    that = "any(possible(any(row == [a] for row in rows)) for rows in [array(1, [sqrt(1/2)])])"
    with pytest.raises(Undecided):
        ruling(PLANE, that)


@pytest.mark.parametrize(
    ("rules", "that", "lists", "told"),
    [
        (PLANE, "count(a < b) == 1", {}, "no count"),
        (PLANE, "P(a > 1/2, given=a == b) == 1/2", {}, "probability zero"),
        (PLANE, "P(1 / (a - 2 * b) > 0) == 1/4", {}, "division by zero"),
        (PLANE, "E([a] if a == b else 1) == 1", {}, "expected a number"),
        (PLANE.replace("reals(0, 1)", "uniform(0, 1)"), "True", {}, "did you mean `reals`?"),
        (PLANE.replace("reals(0, 1)", "reals(0, inf)"), "P(a < b) == 1/2", {}, "finite ends"),
        (PLANE.replace("reals(0, 1)", NATURAL), "P(a < b) == 1/2", {}, "cannot draw"),
        (ARITHMETIC, "1 / (n - 50) != 0", {"n": NATURAL}, "at n = 50"),
        (ARITHMETIC, "m < n", {"n": NATURAL, "m": "range(n)"}, "empty"),
        (ARITHMETIC, "n + 1", {"n": NATURAL}, "a claim is a condition"),
    ],
)
def test_bad_input_is_an_error(rules, that, lists, told):
    with pytest.raises(PuzzleError) as raised:
        ruling(rules, that, **lists)
    assert told in str(raised.value)


@pytest.mark.parametrize(
    ("name", "argument", "old", "new"),
    [
        ("take-three", "pattern", "pile % 4 else", "pile % 3 else"),
        ("take-three", "pattern", 'decreasing = "pile"', 'decreasing = "n - pile"'),
        (
            "take-three",
            "pattern",
            "[arguments.pattern]",
            '[arguments.pattern]\ninvariant = "pile > 9"',
        ),
        ("king-walks-home", "distance", '"max(x, y)"', '"x + y"'),
        ("king-walks-home", "distance", '"max(x, y)"', '"min(x, y)"'),
        ("king-walks-home", "distance", '"max(x, y)"', '"max(x, y) + 1"'),
        ("ruin-fair", "chance", '"purse / n"', '"purse / n + 1"'),
        ("ruin-fair", "length", 'decreasing = "purse"\n\n', "\n"),
        ("drift-home", "time", '"9 * x**2 + 30 * x"', '"9 * x**2 + 30 * x - 1"'),
        ("drift-home", "time", '"9 * x**2 + 30 * x"', '"3 * x"'),
        ("drift-home", "time", 'budget = "9 * x**2 + 30 * x"', 'decreasing = "x"'),
    ],
)
def test_each_side_condition_is_needed(name, argument, old, new):
    assert old in rules_of(name)
    assert support.ask(rules_of(name), f"valid({argument})") is True
    assert support.ask(rules_of(name).replace(old, new), f"valid({argument})") is False


def test_a_file_that_can_be_read_two_ways_is_refused_for_every_n_too(tmp_path):
    rules = rules_of("race-to-n").replace('rules.stuck = "loses"', "").replace("(1, 11)", "(2, 4)")
    path = tmp_path / "race.toml"
    path.write_text(claimed(rules, "winner() > 0", target=POSITIVE), encoding="utf-8")
    with pytest.raises(verifier.PuzzleError, match="no legal move"):
        verifier.prove(verifier.load(path))


def test_certificates_are_checked_with_no_solver_and_fit_only_their_own_puzzle(tmp_path):
    for name in ("ruin-fair", "meeting", "cliff", "best-bias"):
        (tmp_path / f"{name}.toml").write_text(text_of(name), encoding="utf-8")
    done = run("prove", ".", "--certificates", "proofs", "--jobs", "1", "--json", cwd=tmp_path)
    assert {claim["trust"] for claim in json.loads(done.stdout)["claims"]} == {"rules"}
    paths = sorted(tmp_path.glob("proofs/**/*.json"))
    script = (
        "import sys; sys.modules['verifier.engines'] = sys.modules['verifier.compile'] = None\n"
        "from verifier.kernel import certificate as c\n"
        "for path in sys.argv[1:]: print(c.verify(c.read(open(path, 'rb').read())).trust)"
    )
    checked = run(*map(str, paths), command=[sys.executable, "-c", script])
    assert checked.stdout.split() == ["rules"] * 10
    ruin = next(path for path in paths if "ruin" in str(path) and '"proved"' in path.read_text())
    document = json.loads(ruin.read_text())
    document["puzzle"] = document["puzzle"].replace("purse + step", "purse + step * (purse != 99)")
    with pytest.raises(Rejected):
        certificate.verify(document)


def test_a_report_draws_the_event(tmp_path):
    (tmp_path / "meeting.toml").write_text(text_of("meeting"), encoding="utf-8")
    assert run("report", "meeting.toml", "--out", "out", cwd=tmp_path).returncode == 0
    assert '<polygon points="' in (tmp_path / "out/meeting.html").read_text(encoding="utf-8")
    drawing = (tmp_path / "out/meeting.md").read_text(encoding="utf-8").partition("a across")[0]
    rows = [row for row in drawing.splitlines() if len(row) == 36 and set(row) <= set("█·")]
    assert abs("".join(rows).count("█") / (18 * 36) - 11 / 36) < 0.03
    assert rows[0].endswith("█") and rows[-1].startswith("█")


def test_a_cover_from_an_earlier_release_is_proved_again(tmp_path):
    path = tmp_path / "hanoi.toml"
    path.write_text(text_of("hanoi-recurrence"), encoding="utf-8")
    (verdict,) = verifier.prove(path, certificates=tmp_path / "proofs")
    saved = Path(verdict.certificate)
    document = json.loads(saved.read_text(encoding="utf-8"))
    for entry in document["questions"].values():
        entry["evidence"]["refutations"] = []
    saved.write_text(json.dumps(document), encoding="utf-8")
    assert run("check", str(saved)).returncode == 1
    saved.write_text(json.dumps(document | {"compiler": "another"}), encoding="utf-8")
    again = verifier.check(saved)
    assert (again.verdict, again.trust, again.proved_again) == ("proved", "rules", True)


def test_a_formula_says_nothing_of_a_start_that_fails(tmp_path):
    rules = """kind = "strategy"
        params.n = 3
        state.x = "range(n + 3)"
        start.x = "n"
        rules = {stop = "x <= 2", fail = "x == 0"}
        moves.go = {pick.k = [1, 2], when = "k <= x", next.x = "x - k"}
    """
    assert ruling(rules, "fewest_moves() == (n - 1) // 2", n=NATURAL).failing == {"n": 0}
    text = claimed(rules, "fewest_moves() == ((n - 1) // 2 if n else inf)", n=NATURAL)
    (tmp_path / "steps.toml").write_text(text, encoding="utf-8")
    assert "unless `rules.fail` holds" in run("prove", "steps.toml", cwd=tmp_path).stdout
