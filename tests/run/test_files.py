import pytest

from verifier.language.errors import PuzzleError
from verifier.report.naming import slug
from verifier.run import files

NAMES = ["a b", "a-b", "a/b", "../a/b", "..", "", "骰子", "\udcff", "\udcfe", "x" * 300, "x" * 301]


def test_any_text_gets_a_file_of_its_own_inside_the_folder(tmp_path):
    for name in NAMES:
        files.write_whole(f"{tmp_path}/{slug(name)}.json", b"{}")
    assert len(list(tmp_path.glob("*.json"))) == len(NAMES)


def test_writing_through_a_link_keeps_the_link(tmp_path):
    (tmp_path / "link").symlink_to("target")
    files.write_whole(f"{tmp_path}/link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_bytes() == b"new"


def test_an_endless_file_is_read_only_as_far_as_the_limit():
    with pytest.raises(PuzzleError, match="at most 1,000 bytes"):
        files.read_bytes("/dev/zero", 1000)
