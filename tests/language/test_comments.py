"""Taking the comments out of a file changes nothing else."""

import ast
import json
import random
import tomllib

import pytest

from tests.support import ROOT
from verifier.language.comments import closed_up, without_comments
from verifier.language.document import Document
from verifier.language.errors import PuzzleError
from verifier.language.puzzle import read_puzzle

STRINGS = ["'#'", '"a # b"', r"'it\'s #'", "'''it's\n#1'''", r"'\\'", "'\"#'", '"""#"#"""', "7"]
COMMENTS = ["", " # SECRET", "#SECRET it's", ' # SECRET """ \\', "\n # SECRET '''", " # SECRET “"]


def spellings(source):
    """The ways in which TOML can write a text."""
    escaped = json.dumps(source, ensure_ascii=False)
    over_lines = "\n".join(json.dumps(line)[1:-1] for line in source.split("\n"))
    yield from (escaped, escaped.replace("#", r"\u0023"), f'""{escaped}""')
    yield from (f'"""{over_lines}"""', f'"""\n{over_lines}"""', f'"""\\\n  {over_lines}\\\n"""')
    if "'''" not in source:
        yield f"'''\n{source}'''"


@pytest.mark.parametrize("seed", range(10))
def test_only_the_comments_go_and_each_key_keeps_its_line(seed):
    rng = random.Random(seed)
    for _ in range(40):
        items = (f"{rng.choice(STRINGS)},{rng.choice(COMMENTS)}\n" for _ in range(3))
        source = f"{rng.choice(['', '#SECRET' + chr(10)])}[{''.join(items)}]{rng.choice(COMMENTS)}"
        one, two = (rng.choice(list(spellings(source))) for _ in range(2))
        prose = source.replace("SECRET", "public")
        kept = rng.choice(list(spellings(prose)))
        text = (
            f"# SECRET 'a\ntitle = {kept} # SECRET\nparams.p = {kept}\nstate.x = [{kept}]\n"
            f'meta."#1" = {{that = {kept}}}\n'
            f"claims = [ # SECRET\n{{that = {one}, text = {kept}}}]\n"
            f'[define] #SECRET"\nd = {two}\n[rules]\n'
        )
        bare = without_comments(text)
        assert "SECRET" not in bare
        old, new = tomllib.loads(text), tomllib.loads(closed_up(bare))
        for tables in (old, new):
            for written in (tables["claims"][0].pop("that"), tables["define"].pop("d")):
                assert ast.literal_eval(f"({written}\n)") == ast.literal_eval(f"({source}\n)")
        assert new == old
        for path in (("title",), ("define",), ("rules",)):
            assert Document(bare, "").place(path).line == Document(text, "").place(path).line


def test_the_bundled_puzzles_say_the_same():
    def said(text):
        puzzle = read_puzzle(text)
        nodes = [n for table in (puzzle.definitions, *puzzle.rule_tables()) for n in table.values()]
        places = [node.place for node in (*nodes, *(claim.that for claim in puzzle.claims))]
        return puzzle.statement, puzzle.params, [(p.heading(), p.source) for p in places]

    for path in ROOT.glob("encodings/*.toml"):
        text = path.read_text("utf-8")
        assert said(without_comments(text)) == said(text)


def test_typographic_quotes_hold_a_hash():
    text = "kind = “counting” # SECRET\r\ntitle = “No. #1”\r\ndefine.s = “‘#’ # SECRET”\r\n"
    puzzle = read_puzzle(without_comments(text))
    assert (puzzle.title, puzzle.definitions["s"].place.source) == ("No. #1", "'#'")


@pytest.mark.parametrize("line", ["n = 1 + # SECRET", 'n = "1 + # SECRET"', 'n = "1 # SECRET'])
def test_an_error_quotes_no_comment(line):
    with pytest.raises(PuzzleError, match="puzzle:4") as caught:
        read_puzzle(without_comments(f'# SECRET\nkind = "counting"\n[define]\n{line}\n'))
    assert "SECRET" not in str(caught.value)
