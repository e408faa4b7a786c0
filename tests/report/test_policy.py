"""The walks through a policy, on one that is written out by hand."""

from verifier.report.blocks import Branch
from verifier.report.explain import telling
from verifier.report.explain.policy import Choice, Line, Policy


class Written(Policy):
    """A position is a letter, and the move made there is its capital."""

    def __init__(self, starts, **outcomes):
        self.starts, self.outcomes = starts, outcomes

    def choice(self, position):
        if position not in self.outcomes:
            return None
        return Choice(position.upper(), self.outcomes[position])


FORKED = Written("a", a="bc", b="d", c="dez", d="az")
RING = Written("a", a="b", b="c", c="b")


def test_each_position_is_reached_once_and_the_nearest_first():
    assert [position for position, _ in FORKED.reached()] == list("abcd")
    assert FORKED.branches() and Written("ab").branches() and not RING.branches()


def test_a_line_stops_where_it_ends_repeats_or_is_long_enough():
    assert Written("a", a="z").line() == Line(list("az"), ["A"])
    assert RING.line() == Line(list("abcb"), list("ABC"), repeats=True)
    assert RING.line(longest=1, first=Choice("leap", "c")) == Line(list("ac"), ["leap"])


def test_a_line_to_a_position_is_a_shortest_one():
    assert FORKED.line_to("z".__eq__) == Line(list("acz"), list("AC"))
    assert FORKED.line_to("y".__eq__) is None


def test_a_tree_that_is_cut_short_keeps_its_top():
    def tree(policy, room):
        return telling.tree(policy, room, lambda line: "".join(line.positions), lambda line: "end")

    left = Branch("if ab: B", [Branch("D", [Branch("...", [])])])
    assert tree(FORKED, 4) == [Branch("A", [left, Branch("if ac: C", [Branch("...", [])])])]
    assert tree(Written("xyz"), 1) == [Branch("if x: end", []), Branch("... and 2 more cases", [])]
