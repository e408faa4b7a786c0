import re
from html.parser import HTMLParser
from itertools import pairwise
from random import Random

import pytest

import verifier
from tests.report import hostile
from tests.shell import ENDLESS, toml
from tests.support import ROOT, instance
from verifier.report import grids, markdown, pictures
from verifier.report.blocks import Board, Boards
from verifier.report.page import Page
from verifier.run.session import Session
from verifier.run.tasks import Options, Task

WALK = """
kind = "strategy"
params.n = 3
state.x = "range(n + 1)"
start.x = 0
rules.goal = "x == n"
moves.step = {when = "x < n", next.x = "x + 1"}
strategies.on.play = "step()"
arguments.low.invariant = "x < 2"
"""


def walk(picture="[[x]]"):
    return f"picture = {toml(picture)}\n{WALK}"


def done(puzzle, goal, **params):
    """As a worker does it, but in this process."""
    task = Task(verifier.load(puzzle), "a", params, goal, Options(), "")
    return Session(lambda progress: None).do(task).result


def strips(puzzle, expression, **params):
    answer = done(puzzle, expression, **params)
    assert answer.warnings == ()
    blocks = (block for fact in answer.facts for block in fact.explanation)
    return [block.boards for block in blocks if isinstance(block, Boards)]


@pytest.mark.parametrize(
    ("expression", "drawn"),
    [
        ("fewest_moves()", "0123"),
        ("works([step(), step()])", "012"),
        ("works(on)", "0123"),
        ("always(x < 2)", "012"),
        ("valid(low)", "12"),
    ],
)
def test_each_sort_of_play_is_drawn(expression, drawn):
    (boards,) = strips(walk(), expression)
    assert "".join(board.cells[0][0] for board in boards) == drawn


def test_a_plan_for_the_switches_is_shown_by_a_true_play_that_needs_all_of_it():
    (boards,) = strips("switches", "fewest_moves()")
    rings = [[*board.cells[0], *board.cells[1][::-1]] for board in boards]
    assert [len(set(ring)) for ring in rings] == [2] * 7 + [1]
    for before, after, board in zip(rings, rings[1:], boards[1:]):
        pressed = set(map(int, re.findall(r"\d", board.label.partition(":")[2])))
        lit = [(switch == "on") != (i in pressed) for i, switch in enumerate(after)]
        assert any(lit == [s == "on" for s in before[turn:] + before[:turn]] for turn in range(4))


def test_the_play_that_beats_a_rule_is_one_that_can_happen():
    (boards,) = strips("fox-by-sweeping", "works(one_way)", holes=6)
    holes = [board.cells[0].index("F") + 1 for board in boards]
    assert all(abs(a - b) == 1 for a, b in pairwise(holes))
    assert len(holes) == 6
    assert all(hole != day + 2 for day, hole in enumerate(holes[:-1]))


def test_a_line_of_a_game_begins_after_its_opening():
    (boards,) = strips("tic-tac-toe", "winner(after=[mark(4), mark(1)])")
    assert boards[0].cells == ((".", "O", "."), (".", "X", "."), (".", ".", "."))
    assert [str(board.cells).count("'.'") for board in boards] == [7, 6, 5, 4, 3, 2][: len(boards)]


def test_a_witness_is_drawn():
    ((board,),) = strips("queens", "possible(peace)", n=4)
    assert [row.index("Q") for row in board.cells] in ([1, 3, 0, 2], [2, 0, 3, 1])


def test_a_long_play_keeps_its_beginning_and_its_end():
    (boards,) = strips(walk(), "fewest_moves()", n=100)
    shown = [board.label if board.is_gap else int(board.cells[0][0]) for board in boards]
    assert shown == [*range(8), "89 more boards", *range(97, 101)]


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        ("[[1 / (x - 2)]]", "division by zero (in the state x = 2)"),
        ("x", "a list of rows, not the number 0"),
        ("[x, x]", "for a single row, put the whole in brackets"),
        ("[[len]]", "is a function"),
    ],
)
def test_a_bad_picture_gives_a_warning_and_costs_no_verdict(picture, cause):
    text = walk(picture) + '[[claims]]\nthat = "fewest_moves() == 3"'
    verdict = done(text, 1)
    assert verdict.verdict == "proved"
    assert [cause in warning for warning in verdict.warnings] == [True]
    assert "A plan that always succeeds" in repr(verdict.facts[0].explanation)


def test_an_endless_picture_costs_no_verdict():
    answer = verifier.ask(walk(f"[[{ENDLESS}]]"), "fewest_moves()")
    assert answer.value == 3
    assert ["takes over 2 s" in warning for warning in answer.warnings] == [True]


def cells(picture):
    return pictures.cells(instance(walk(picture)), (0,))


def test_what_may_stand_in_a_picture():
    rows = "[[True, False, 1/2], 'e\u0301x', {2, 1}, [[1], 'a\\nb'], []]"
    assert cells(rows) == (
        ("#", ".", "1/2"),
        ("e\u0301", "x", ""),
        ("1", "2", ""),
        ("[1]", "a\\nb", ""),
        ("", "", ""),
    )


def test_every_bundled_picture_draws_a_start():
    every = (instance(path.stem) for path in ROOT.glob("encodings/*.toml"))
    drawn = [found for found in every if found.puzzle.picture]
    assert len(drawn) > 20
    for found in drawn:
        state = tuple(domain.drawn(Random(0)) for domain in found.start_domains)
        assert any(map(any, pictures.cells(found, state, 1))), found.puzzle.title


def test_a_large_board_is_cut():
    board = cells("[range(10**9)] * 1000")
    assert (len(board), len(board[0]), board[0][-1], board[-1][0]) == (25, 33, "…", "…")
    assert max(map(len, grids.framed(cells("[['x' * 99] * 99]")))) == grids.WIDTH


def test_wide_characters_line_up():
    boards = [Board("骰", (("狼", "a"), ("b", "🐐"))), Board("b", (("e\u0301", ""), ("", "c")))]
    assert grids.side_by_side(boards) == [
        "骰         b",
        "+-------+  +-------+",
        "| 狼 a  |  | e\u0301     |",
        "| b  🐐 |  |    c  |",
        "+-------+  +-------+",
    ]


def test_markdown_keeps_a_board_inside_its_fence():
    page = Page("a", [Boards("b", (Board("```", (("<b>", "*"),)),))])
    assert "````text\n```\n+-------+\n| <b> * |\n+-------+\n````\n" in markdown.render(page)


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append(text)


def test_a_notebook_shows_the_explanation_with_all_text_escaped():
    for _, verdict in hostile.found():
        page = Parsed(verdict._repr_html_())
        assert not page.tags & {"script", "img"}
        assert page.texts.count(hostile.MARKUP) > 10
    answer = done(walk("[['<img src=x>', x]]"), "fewest_moves() < 9")
    page = Parsed(answer._repr_html_())
    assert {"fewest_moves() < 9", "True", "<img src=x>", "step()"} <= set(page.texts)
    assert "img" not in page.tags
    assert not re.search(r"(?m)^ *(:root|body)\b", page.texts[0])  # the notebook keeps its style


def test_a_notebook_says_why_an_answer_is_unknown():
    answer = verifier.ask(walk(), ENDLESS, time_limit=0.2)
    assert "UNKNOWN" in Parsed(answer._repr_html_()).texts
