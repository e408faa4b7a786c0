import pytest

from verifier.language.errors import PlacedError
from verifier.language.instance import Instance
from verifier.language.puzzle import read_puzzle

_BLANK = Instance(read_puzzle('kind = "counting"\nparams.n = 3\nstate.x = "bool"'))


def value(source):
    return _BLANK.value(_BLANK.puzzle.expression(source))


def error_of(action, *arguments):
    with pytest.raises(PlacedError) as caught:
        action(*arguments)
    return caught.value


def marked(error):
    """The text under the carets."""
    line, carets = error.place.excerpt()
    return line[carets.index("^") : len(carets)]
