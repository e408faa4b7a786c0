"""Side by side with programs that are each written for one puzzle, and give no proof."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from benchmarks import measure

PEER_LIMIT = 20
HEADERS = [
    "Work", "Peer", "Its s", "Its MB", "Our s", "Our MB", "Solving s", "Checking s", "`check` s",
    "Ratio",
]  # fmt: skip


class Race(NamedTuple):
    work: str
    question: str  # the arguments of `verifier ask`
    peer: str
    answer: str  # a pattern for the part of the peer's output that must agree with ours


_PICKS = "coprime '[v for v in numbers if take(v) in winning_moves()]' -p n="
_BITES = "[(r, c) for r in range(12) for c in range(12) if bite(r + 1, c + 1) in winning_moves()]"
_STRAIGHT = "poker 'P(five_in_a_row)' -p size="
_KING = """first-ace "P(next_card == ('K', 'H'), given=first_ace_there)" """
_TOTAL = "puzzles/dice.toml 'P(sum(dice) == 3 * n)'"
_RULER = "puzzles/golomb-%s.toml 'minimum(mark[-1])'"
_WINNER = "puzzles/%s.toml 'winner()'"
_SCHUR = "puzzles/schur.toml 'possible(sum_free)' -p n=45"
_QUEENS = "queens 'count(peace)' -p n=9"
_HANOI = "puzzles/hanoi-four-pegs.toml 'fewest_moves()'"
_PEGS = "puzzles/triangle-pegs.toml 'fewest_moves()'"
_CARDS = "red-and-black 'expected_gain()' -p reds=316 -p blacks=316"
_GRID = "puzzles/slippery-grid.toml 'expected_cost()'"
_BEST = "puzzles/best-dice.toml 'round(10**6 * P(sum(sorted(dice)[-30:]) >= 520))'"
_COUPONS = "puzzles/unequal-coupons.toml 'round(10**6 * expected_cost()) % 10**6'"
_LITERAL = "puzzles/yahtzee-literal.toml 'P(len(set(dice)) == 1)'"
_COUNTS = "puzzles/yahtzee-counts.toml 'P(5 in shown)'"
_PIG = "puzzles/pig.toml 'round(10**4 * win_chance(1))'"
_KNUTH = "puzzles/mastermind-by-knuth.toml 'fewest_moves(following=knuth)' -p pegs=4 -p colours=6"
_PLACES = r"(?<=\.)\d+"  # those after the point
_DECIMAL = r"\d+\.\d{9}"  # our exact fraction is rounded to be compared with it
_LENGTH, _LIST, _FRACTION = r"(?<=shortest: )\d+", r"\[.*\]", r"\d+/\d+"
RACES = [
    Race("Switches, 8", "switches 'fewest_moves()' -p n=8", "switches_clingo 8", _LENGTH),
    Race("Černý, 11", "cerny 'fewest_moves()' -p n=11", "cerny_clingo 11 trendy", _LENGTH),
    Race("Coprime, 60", _PICKS + "60", "coprime_clingo 60", _LIST),
    Race("Coprime, 136", _PICKS + "136", "coprime_memo 136", _LIST),
    Race("Coprime, 700", _PICKS + "700", "coprime_tuned 700", _LIST),
    Race(
        "Domineering, 5 by 6",
        """domineering "'wins' if wins(1) else 'loses'" -p rows=5 -p columns=6""",
        "games_memo domineering 5 6",
        "wins|loses",
    ),
    Race(
        "Chomp, 12 by 12",
        f"chomp '{_BITES}' -p rows=12 -p columns=12",
        "games_memo chomp 12 12",
        _LIST,
    ),
    Race("Connect Four, 5 by 5", _WINNER % "connect-four-5x5", "in_a_row connect 5 5", r"\d"),
    Race("Four in a row, 4 by 4", _WINNER % "four-by-four", "in_a_row four", r"\d"),
    Race("A straight among 7", _STRAIGHT + "7", "cards_ganak straight 7", _FRACTION),
    Race("A straight among 13", _STRAIGHT + "13", "cards_icepool straight 13", _FRACTION),
    Race("Golomb, 9 marks, in pairs", _RULER % "pairs", "golomb_cpsat 9", r"\d+"),
    Race("Golomb, 9 marks, as a set's size", _RULER % "marks", "golomb_cpsat 9", r"\d+"),
    Race("Golomb, 10 marks", _RULER % "10", "golomb_cpsat 10", r"\d+"),
    Race("Schur, 45 in four colours", _SCHUR, "arrangements_cpsat schur 45 4", "True|False"),
    Race("Counting nine queens", _QUEENS, "arrangements_cpsat queens 9", r"\d+"),
    Race("Counting 13 queens", "puzzles/queens-13.toml 'count()'", "queens 13", r"\d+"),
    Race("The first ace", _KING, "cards_icepool ace", _FRACTION),
    Race("The total of 100 dice", _TOTAL, "dice_icepool total 100", _FRACTION),
    Race(
        "Leduc poker",
        "puzzles/leduc-poker.toml 'round(-(10**4) * margin())'",
        "poker_openspiel leduc",
        r"(?<=-0\.0)\d{3}",
    ),
    Race("The 8-puzzle", "eight-puzzle 'fewest_moves()'", "planners blind eight", r"\d+"),
    Race("Hanoi, four pegs, 10 discs", _HANOI, "planners blind hanoi 10", r"\d+"),
    Race("Pegs, 21 holes", _PEGS, "planners blind pegs 6", r"\d+"),
    Race("Red and black, 316 of each", _CARDS, "red_black_storm 316", _DECIMAL),
    Race("A slippery grid, 20 by 20", _GRID, "slippery_storm 20", _DECIMAL),
    Race("The best 30 of 100 dice", _BEST, "best_dice 100 30 520", _PLACES),
    Race("Unequal coupons, 15", _COUPONS, "unequal_coupons 15", _PLACES),
    Race("Yahtzee, die by die", _LITERAL, "yahtzee", _FRACTION),
    Race("Yahtzee, by counts", _COUNTS, "yahtzee", _FRACTION),
    Race("Pig to 100", _PIG, "pig_numpy 100", _PLACES),
    Race("Knuth's rule, 4 pegs and 6 colours", _KNUTH, "knuth 4 6", r"\d+"),
]


def rows(races: Sequence[Race] = RACES) -> Iterator[list[object]]:
    for race in races:
        script, *arguments = race.peer.split()
        theirs = measure.median([sys.executable, f"peers/{script}.py", *arguments], PEER_LIMIT)
        ours = measure.verifier(*(command := ["ask", *shlex.split(race.question)]))
        answers = ours.json["answers"]
        _require_agreement(race, answers[0]["value"], theirs.output)
        over, ratio = "> " * (theirs.output is None), theirs.seconds / ours.seconds
        yield [
            race.work,
            f"`{race.peer}`",
            f"{over}{theirs.seconds:.2f}",
            round(theirs.megabytes),
            ours.seconds,
            round(ours.megabytes),
            *measure.solving_and_checking(answers),
            measure.rechecking(*command).seconds,
            f"{over}{ratio:.2f}" if ratio < 10 else f"{over}{ratio:.0f}",
        ]


def _require_agreement(race: Race, ours: str | None, output: str | None) -> None:
    if ours is None:
        raise SystemExit(f"{race.work}: we have no answer")
    if race.answer == _DECIMAL:
        ours = f"{float(Fraction(ours)):.9f}"
    if output is not None:
        theirs = re.findall(race.answer, output)
        if not theirs or re.findall(r"\w+", theirs[-1]) != re.findall(r"\w+", ours):
            raise SystemExit(f"{race.work}: we find {ours}, but the peer prints {output!r}")
