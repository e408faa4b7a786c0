import verifier
from tests.model.puzzles import COIN, HANDS, PILE, TIGER
from tests.support import question
from verifier.kernel.proofs import RULES
from verifier.report.blocks import Text
from verifier.report.explain.play import explain
from verifier.report.terminal import explanation
from verifier.solving import Solver


def told(puzzle, claim, **params):
    (verdict,) = verifier.prove(f'{puzzle}\n[[claims]]\nthat = "{claim}"\n', params)
    assert not verdict.warnings
    return [line.strip() for fact in verdict.facts for line in explanation(fact)]


def test_a_bad_rule_gets_the_shortest_play_that_beats_it_and_its_first_mistake():
    assert told(PILE.replace('gain = "k"', ""), "works(twos)", n=4) == [
        "A shortest play that beats `twos`:",
        "1. player 1: take(2)  (this throws the win away; take(1) keeps it)",
        "2. player 2: take(2)",
        "Then player 1 has no move, and player 2 has won.",
    ]


def test_a_rule_that_asks_too_many_questions():
    text = verifier.load("twenty-questions").text.partition("[[claims]]")[0]
    lines = told(text, "solvable(within=2, following=count_up)", n=4)
    assert lines[1] == "1. ask(2), and you see False  (this throws success away; ask(3) keeps it)"


def test_a_claim_that_something_is_sure_gets_a_play_in_which_it_is_not():
    lines = told(COIN, "P(heads) == 1")
    assert lines[-2:] == ["3. toss(), which can leave heads = False, n = 3", "Play ends there."]
    assert told(COIN, "P(heads) == 7/8") == []
    stuck = COIN.replace('"up"', '"up and n == 0"').replace('"n + 1"', "1")
    assert told(stuck, "expected_cost() < inf")[-1] == "From there, play can go on for ever."


def test_a_breach_of_always_gets_a_shortest_play():
    assert told(PILE, "always(pile > 3)")[1:] == [
        "1. player 1: take(2)",
        "2. player 2: take(2)",
        "That can leave pile = 3.",
    ]


def test_a_mix_is_a_table_and_a_wrong_one_meets_its_reply():
    assert told(HANDS, "margin() == 0")[3].split() == ["False", "1/3", "1/3", "1/3"]
    assert told(HANDS, "margin(following=rock) == 0")[-1].split() == ["False", "show(1)"]


def test_a_policy_that_reads_what_was_dealt_says_so():
    in_sight = TIGER.replace('observe = "xor(tiger, wrong)"', "").partition("[strategies]")[0]
    assert "reads `tiger`" in told(in_sight, "P(opened != tiger) == 1")[-1]
    assert not any("rules.see" in line for line in told(in_sight, "P(opened == 0) == 1"))


def test_a_line_that_leaves_a_partial_table_is_not_said_to_repeat():
    """Every move brings the end nearer, and the tables stop long before it."""
    rules = """
        state.pile = "range(5001)"
        start.pile = 5000
        moves.take.next.pile = "pile - 1"
        strategies.steady.play = "take()"
    """
    alone = f'kind = "strategy"\nrules.goal = "pile == 0"\n{rules}'
    ending = told(alone, "not solvable(within=3, following=steady)")[-1]
    assert ending == "Then play goes on, and takes too many moves."
    game = f'kind = "game"\nrules.win = "pile == 0"\nstrategies.steady.player = 1\n{rules}'
    asked = question(game, "wins(1, within=3, following=steady)")
    settled = Solver(require=RULES).settle(asked)
    assert explain(asked, settled.evidence, False, full=False)[-1] == Text("Then play goes on.")


def test_a_dead_end_that_fails_is_named():
    text = """kind = "process"
state.x = "range(4)"
start.x = 0
rules = {stop = "x == 3", stuck = "fails"}
moves.go = {when = "x == 0", random.d = [2, 3], next.x = "d"}
"""
    assert "dead end" in told(text, "expected_cost() < inf")[-1]
    assert told(text, "P(x >= 2) == 1")[-1] == "No move is legal there, so play fails."
