import pytest

from tests.support import ROOT, instance
from verifier.clarity.vacuity import signs_of_vacuity

GUESS = """\
kind = "strategy"
[state]
secret = "range(8)"
tries = "range(4)"
[start]
tries = "3"
[rules]
know = "secret"
[moves.guess]
pick.n = "range(8)"
when = "tries > 0"
observe = "secret > n"
next.tries = "tries - 1"
"""


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("secret > n", "tries > n", "`secret` starts hidden, and nothing ever reveals"),
        ('observe = "secret > n"', "", "`secret` starts hidden, and nothing ever reveals"),
        ('tries = "3"', "", "does [start] lack a value for `tries`?"),
        ('know = "secret"', "", "play can never end in success"),
        ('know = "secret"', 'goal = "tries > 1"', "`rules.goal` already holds at every start"),
        ('know = "secret"', 'stop = "secret < 8"', "`rules.stop` already holds at every start"),
        ('know = "secret"', 'know = "secret // 8"', "`rules.know` has one value"),
        ("[moves.", '[moves.rest]\nwhen = "tries > 3"\n[moves.', "`rest` is never legal"),
        ("[moves.", '[moves.rest]\npick.x = "range(0)"\n[moves.', "`rest` is never legal"),
    ],
)
def test_a_slip_is_noticed(old, new, warning):
    (found,) = signs_of_vacuity(instance(GUESS.replace(old, new)))
    assert warning in found


def test_a_move_barred_by_its_picks_is_noticed_among_any_number_of_states():
    text = GUESS.replace('secret = "range(8)"', 'secret = "range(10 ** 6)"')
    text += '[moves.rest]\npick.x = "range(3)"\nwhen = "x > 3"\n'
    assert signs_of_vacuity(instance(text)) == ["the move `rest` is never legal"]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"secret > n": "tries > n", "tries - 1": "secret % 4"},  # revealed by way of `tries`
        {'observe = "secret > n"': "", "[rules]": '[rules]\nsee = "secret % 2"'},
        {'tries = "3"': "", "[rules]": '[rules]\nsee = "tries"'},
        {'know = "secret"': 'know = "secret"\ngoal = "tries >= 0"'},
        {"[moves.": '[moves.rest]\nwhen = "tries == 0"\n[moves.'},
    ],
)
def test_sound_rules_get_no_warning(changes):
    text = GUESS
    for old, new in changes.items():
        text = text.replace(old, new)
    assert signs_of_vacuity(instance(text)) == []


def test_no_bundled_puzzle_gets_a_warning():
    found = {
        path.stem: signs_of_vacuity(instance(path.stem))
        for path in (ROOT / "encodings").glob("*.toml")
    }
    assert {name: warnings for name, warnings in found.items() if warnings} == {}
