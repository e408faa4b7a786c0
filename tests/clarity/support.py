import pytest

from verifier.language.errors import PuzzleError
from verifier.language.puzzle import read_puzzle
from verifier.run.session import Session
from verifier.run.tasks import Options, Task


def result(text, goal=1, **options):
    """Of a claim or an expression, as a worker comes to it."""
    task = Task(read_puzzle(text), "puzzle", {}, goal, Options(**options))
    return Session(lambda progress: None).do(task).result


def value(text, expression, **options):
    return result(text, expression, **options).value


def refusal(text, goal=1, **options):
    with pytest.raises(PuzzleError) as caught:
        result(text, goal, **options)
    return caught.value
