"""Which files a name, a folder or pytest comes to."""

import pytest

from tests.shell import FALSE, TRUE, verifier, with_claims, write
from tests.support import ROOT
from verifier import sources
from verifier.language.kinds import KINDS
from verifier.recognition import is_puzzle

INLINE = 'kind = "counting"\nstate.x = "bool"\nclaims = [{that = "count() == 2"}]\n'
PUZZLES = [
    INLINE.replace("kind", "knid"),
    INLINE.replace("counting", "countng"),
    INLINE.replace("claims", "cliams").replace("state", "stat"),
    INLINE.replace('"', "”").replace(" ", "\xa0"),
    with_claims(TRUE).replace("process", "proces").replace("[state]", "[State"),
    '```toml\n[[claims]]\nthat = "1 == 1"\n```',
    *(f'title = "Cut short"\nkind = "{kind}"\n[params]\nn = 3' for kind in KINDS),
]
OTHERS = [
    '[service]\nkind = "process"\n[state]\nup = true',
    'kind = "process"\nstate = "running"',
    'kind = "game"\n[window]\nwidth = 3',
    '[[claims]]\nname = "admin"',
    '# kind = "game", [state] and [[claims]]\nname = "notes"',
    "",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_broken_puzzle_is_told_from_other_toml(tmp_path, encoding):
    for text in PUZZLES + OTHERS:
        (tmp_path / "a.toml").write_text(text, encoding=encoding)
        assert is_puzzle(tmp_path / "a.toml") == (text in PUZZLES), text
    assert all(map(is_puzzle, ROOT.glob("encodings/*.toml")))


def test_a_file_wins_over_a_bundled_puzzle_without_its_ending(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert sources.read_named("dice").file == "dice"
    write(tmp_path / "dice.toml", FALSE)
    write(tmp_path / "Nim.TOML", FALSE)
    assert [sources.read_named(name).file for name in ("dice", "nim")] == ["dice.toml", "Nim.TOML"]
    assert verifier("prove", "dice").returncode == 1


def test_a_sheet_needs_its_puzzles():
    done = verifier("prove", "--answers", "a.csv")
    assert (done.returncode, done.stdout) == (2, "")
    assert "needs the puzzles too" in done.stderr


def test_links_are_followed_but_not_round_a_loop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in ("bank/own/a.toml", "shared/b.toml", "outside.toml"):
        write(tmp_path / file, TRUE)
    (tmp_path / "bank/lost.toml").write_bytes(bytes(99))
    links = {"bank/alias": "own", "bank/linked": "../shared", "bank/up": ".."}
    for link, target in (links | {"shared/back": "../bank"}).items():
        (tmp_path / link).symlink_to(target)
    assert sources.expand(["bank"]) == ["bank/lost.toml", "bank/own/a.toml", "bank/linked/b.toml"]
