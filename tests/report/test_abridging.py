from verifier.report.explain.abridging import numbered


def test_a_long_list_counts_the_steps_that_it_leaves_out():
    *first, rest = numbered("A plan", range(1, 101), full=False).steps
    assert (first[-1], rest) == ("39", "... 61 more moves, ending with 100")
    assert len(numbered("A plan", range(40), full=False).steps) == 40
