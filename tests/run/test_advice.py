"""UNKNOWN says how far each engine got, what is large, and what to try."""

import json

from tests.shell import verifier
from tests.support import ROOT, question
from verifier.engines.contender import Standing
from verifier.run import advice
from verifier.run.tasks import Options


def test_it_names_the_engines_the_largest_variable_and_an_easier_question():
    standings = [
        Standing("sat", "plans", 1, "plans of 9 moves", "", 2.04),
        Standing("search", "", 1, "", "search: too many starts", 0.0),
        Standing("cpsat", "cells", 1, "", "", 0.0),
    ]
    asked = question("sorting-network", "fewest_moves()", n=12)
    assert advice.at_a_limit(asked, standings, Options(engine="sat")) == (
        "sat (plans) ran for 2.0 s: plans of 9 moves",
        "search gave up: too many starts",
        "The domains hold 4,096 states; the largest is `wire`.",
        "The move `compare` can go 144 ways.",
        "Try a higher limit; or `--engine auto`; or a smaller `n`; or `solvable(within=k)`, "
        "which needs only one strategy.",
    )


def test_a_published_answer_is_no_size_to_reduce():
    asked = question('kind = "counting"\nparams = {answer = 7, n = 3}\n', "count(True)")
    assert "Try a smaller `n`;" in advice.when_all_decline(asked, Options())[-1]


def test_a_worker_that_is_stopped_has_left_its_advice():
    ruler = ROOT / "benchmarks/puzzles/golomb.toml"
    done = verifier("ask", ruler, "minimum(mark[-1])", "-p", "n=30", "--time-limit", 1, "--json")
    (answer,) = json.loads(done.stdout)["answers"]
    assert "time limit" in answer["reason"]
    assert "the largest is `mark`" in answer["notes"][-2]


def test_so_has_one_whose_engines_all_decline():
    done = verifier("ask", "wide-ranges", "E(perm(x, y))")
    assert done.returncode == 3
    assert "about 10 ** 24 states" in done.stdout
    assert "Try smaller domains." in done.stdout
