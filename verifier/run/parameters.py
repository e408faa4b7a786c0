"""Works out the expressions in a `-p`. They can do any amount of work, so a worker runs this."""

from __future__ import annotations

from verifier.language.errors import Failure, OverLimit, Place, PuzzleError
from verifier.language.instance import Instance
from verifier.language.values import order, require_data, show
from verifier.results import Answer, listed
from verifier.run.tasks import Done, ParameterValues

_LONGEST = 200_000  # characters, which is more than one argument of a command can hold


def evaluate(job: ParameterValues) -> Done:
    """The answer is the tuple of their values."""
    values, room = [], _LONGEST
    for text in job.texts:
        node = job.puzzle.expression(text, job.name)
        if node.asks:
            raise PuzzleError("a parameter cannot ask a question", node.place)
        try:
            values.append(listed(require_data(Instance(job.puzzle).value(node))))
            order(values[-1])
        except (Failure, OverLimit) as failure:
            raise PuzzleError(f"this cannot be a parameter: {failure}", node.place) from None
        room -= len(show(values[-1]))
        if room < 0:
            message = f"written out, this may take at most {_LONGEST:,} characters"
            raise PuzzleError(f"{message}; work it out under [define]", Place(job.name))
    return Done(Answer(puzzle=job.name, params={}, expression="", found=tuple(values)))
