"""The schema for editors agrees with the reader about keys and their sorts."""

import json
import tomllib

import pytest
from jsonschema import Draft7Validator

from tests.shell import verifier
from tests.support import ROOT
from verifier.language.errors import PuzzleError
from verifier.language.json_schema import json_schema
from verifier.language.kinds import KINDS
from verifier.language.layout import FILE
from verifier.language.puzzle import read_puzzle

VALIDATOR = Draft7Validator(json_schema())
PLAYED = 'state.x = "bool"\nmoves.m.next.x = "x"\n'


def both_take(text):
    try:
        read_puzzle(text)
    except PuzzleError:
        assert not VALIDATOR.is_valid(tomllib.loads(text)), text
        return False
    VALIDATOR.validate(tomllib.loads(text))
    return True


def test_the_command_prints_a_schema_that_explains_each_key():
    schema = json.loads(verifier("schema").stdout)
    Draft7Validator.check_schema(schema)
    move = schema["properties"]["moves"]["additionalProperties"]["properties"]
    assert move["again"]["description"] == "If this holds, the mover moves again. For a game."


def test_every_bundled_file_and_template_is_valid():
    paths = [*ROOT.glob("encodings/*.toml"), *ROOT.glob("verifier/templates/*.toml")]
    assert len(paths) > 20
    for path in paths:
        VALIDATOR.validate(tomllib.loads(path.read_text(encoding="utf-8")))


def test_each_kind_takes_the_same_rules_and_move_keys_in_both():
    rules, move = FILE.keys["rules"].keys, FILE.keys["moves"].each.keys
    lines = [
        f'rules.{name} = "{word}"'
        for name, key in rules.items()
        for word in key.all_options or ["true"]
    ]
    lines += [f'moves.n.{name}{".x" * bool(key.each)} = "true"' for name, key in move.items()]
    taken = {
        kind: sum(both_take(f'kind = "{kind}"\n{PLAYED * (kind != "counting")}{x}') for x in lines)
        for kind in KINDS
    }
    assert taken == {"strategy": 7 + 7, "game": 8 + 8, "counting": 1, "process": 5 + 9}


@pytest.mark.parametrize(
    "text",
    [
        'kind = "Counting"\nid = 17\ntags = []\nmeta = {a = 2026-12-01, b = [{c = nan}]}',
        'kind = "counting"\nparams.p = [[0.5], "a"]\nclaims = [{that = true, expect = "REFUTED"}]',
        f'kind = "game"\npicture = "[[x, player]]"\n{PLAYED}',
        f'kind = "game"\n{PLAYED}strategies.s = {{player = 2, play = "m()"}}',
    ],
)
def test_both_take(text):
    assert both_take(text)


@pytest.mark.parametrize(
    "text",
    [
        'title = "No kind"',
        'kind = "riddle"',
        *(
            f'kind = "counting"\n{line}'
            for line in (
                'titel = "a"',
                "title = 1",
                "id = 1.5",
                "id = true",
                'tags = "easy"',
                "tags = [1]",
                'meta = "a"',
                "params.n = {a = 1}",
                "params.n = [2026-12-01]",
                'claims = {that = "true"}',
                'claims = [{text = "a"}]',
                'claims = [{that = "true", expect = "maybe"}]',
                'claims = [{that = "true", why = "a"}]',
                'strategies.s.play = "1"',
            )
        ),
        'kind = "game"\nmoves.m.gain = 1',
        'kind = "game"\nstate.x = "bool"\n[moves]',
        f'kind = "game"\n{PLAYED}strategies.s.play = "m()"',
        f'kind = "game"\n{PLAYED}strategies.s = {{player = 3, play = "m()"}}',
        f'kind = "process"\n{PLAYED}strategies.s = {{player = 1, play = "m()"}}',
        f'kind = "process"\n{PLAYED}arguments.a.falling = 1',
    ],
)
def test_both_refuse(text):
    assert not both_take(text)


@pytest.mark.parametrize(
    ("picture", "message"), [("[[P(x)]]", "cannot ask a question"), ("[[player]]", "unknown name")]
)
def test_what_a_picture_may_not_read(picture, message):
    with pytest.raises(PuzzleError, match=message):
        read_puzzle(f'kind = "process"\npicture = "{picture}"\n{PLAYED}')
