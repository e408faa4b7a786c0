"""The blocks that explain an answer."""

from tests.support import question, settle


def explained_by(explain, puzzle, expression, full=False, engine="auto", **params):
    """`explain` is that of the family which answers the question."""
    settled = settle(puzzle, expression, engine, **params)
    asked = question(puzzle, expression, **params)
    return explain(asked, settled.evidence, settled.finding.value, full)


def only(kind, blocks):
    (block,) = (block for block in blocks if isinstance(block, kind))
    return block
