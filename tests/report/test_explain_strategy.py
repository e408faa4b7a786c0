from functools import partial

from tests.report.explaining import explained_by, only
from verifier.report.blocks import Grid, Steps, Tree
from verifier.report.explain.strategy import explain

explained = partial(explained_by, explain)


def test_the_three_dark_classes_empty_over_seven_presses():
    *_, marks = only(Grid, explained("switches", "works(published)", full=True))
    assert [len(row) for row in marks] == [8, 8, 8]
    assert [sum(column) for column in zip(*marks)] == [3, 2, 2, 1, 2, 1, 1, 0]


def test_an_adaptive_strategy_is_a_tree_with_a_leaf_for_each_answer():
    def leaves(branches):
        return [leaf for text, below in branches for leaf in (leaves(below) if below else [text])]

    _, branches = only(Tree, explained("egg-drop", "fewest_moves()", floors=6))
    assert sorted(leaf.rpartition("safe is ")[2] for leaf in leaves(branches)) == list("0123456")


def test_a_failing_plan_is_shown_with_the_turns_that_defeat_it():
    caption, steps = only(Steps, explained("switches", "works(published[:-1])"))
    assert "starts from on = " in caption
    assert len(steps) == 6 and all("with turn = " in step for step in steps)


def test_the_defeat_stops_at_the_first_illegal_move():
    blocks = explained("hanoi", "works([move(0, 'B'), move(1, 'B'), move(0, 'C')])")
    assert len(only(Steps, blocks)[1]) == 1
    assert "move(1, 'B'), is illegal" in str(blocks[-1])


def test_an_impossible_puzzle_says_how_the_adversary_holds_out():
    assert "could keep it among 6 states" in str(explained("switches", "solvable()", n=3))


def test_a_player_who_is_never_in_doubt_gets_no_grid_of_possible_states():
    blocks = explained("wolf-goat-cabbage", "fewest_moves()", full=True)
    assert len(only(Steps, blocks).steps) == 7
    assert not any(isinstance(block, Grid) for block in blocks)
