import base64
import re
import shlex
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.report import hostile
from tests.shell import DIE, FALSE, TRUE, toml, verifier, write
from tests.support import ROOT


class Parsed(HTMLParser):
    """A page as a browser, or a code host, would read it."""

    def __init__(self, name, source):
        super().__init__()
        self.tags, self.links, self.ids, self.text = [], [], set(), ""
        reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        self.feed(reader.render(source) if name.endswith(".md") else source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for key, value in attributes if key in ("href", "src")]
        self.ids |= {value for key, value in attributes if key == "id"}

    def handle_data(self, data):
        self.text += data


def read(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["a.md", "a.html", "index.md", "index.html"])
@pytest.mark.parametrize(
    "text",
    [hostile.MARKUP, "# heading", "1. listing", "- listing", "> quotation", "------", "[id]: /x"],
)
def test_markup_stays_text(name, text):
    plain, marked = (Parsed(name, hostile.pages(t)[name]) for t in ("harmless", text))
    assert [tag for tag in marked.tags if tag != "code"] == [t for t in plain.tags if t != "code"]
    # The puzzle's own text, and values, show a string with its escapes.
    assert (
        marked.text.count(text)
        >= plain.text.replace("'harmless'", "").replace('"harmless"', "").count("harmless")
        > 0
    )


def test_control_characters_are_spelt_out():
    for page in hostile.pages("a\x1b[2J\u202eb").values():
        assert not re.search("[\x1b\u202e]", page)


def test_the_reports_in_the_repository_are_current(tmp_path):
    """Another process made them, with one job, so this also shows that the bytes do not vary."""
    done = verifier("report", "--out", tmp_path, "--jobs", 2, env={"PYTHONHASHSEED": "random"})
    assert done.returncode == 0
    made, kept = read(tmp_path), read(ROOT / "reports")
    stale = sorted(name for name in made | kept if made.get(name) != kept.get(name))
    assert not stale, "run `make reports`"


def test_every_link_leads_somewhere_in_the_report():
    parsed = {name: Parsed(name, text) for name, text in read(ROOT / "reports").items()}
    for page in parsed.values():
        assert page.links
        for link in page.links:
            assert link in parsed or link[1:] in page.ids or link.startswith("data:")


def test_a_doubter_can_recheck_from_the_page_alone(tmp_path):
    rules = DIE.replace("sides = 6", "sides = 6\nlabel = 'a'")
    file = write(tmp_path / "editor" / "-my die.toml", TRUE, FALSE, rules=rules)
    flags = ["-p", "sides=5", "-p", "label=it's 2", "--certificates", tmp_path]
    verifier("report", file, *flags, "--out", tmp_path / "out", cwd="/usr")
    (page,) = (Parsed(p.name, p.read_text("utf-8")) for p in tmp_path.glob("out/my*.html"))
    (download,) = (link for link in page.links if link.startswith("data:"))
    (tmp_path / file.name).write_bytes(base64.b64decode(download.partition(",")[2]))
    commands = re.findall(r"(?m)^verifier (.*)", page.text)
    assert len(commands) == 4
    for command in commands:
        done = verifier(*shlex.split(command), cwd=tmp_path)
        assert done.returncode == 0
        assert 'sides = 5, label = "it\'s 2"' in done.stdout


def test_the_commands_work_from_where_the_report_was_made(tmp_path):
    write(tmp_path / "puzzles" / "deep" / "die.toml", TRUE)
    verifier("report", tmp_path / "puzzles", "--certificates", "proofs", cwd=tmp_path)
    page = (tmp_path / "reports" / "die.md").read_text("utf-8")
    assert str(tmp_path) not in page
    commands = re.findall(r"(?m)^verifier (.*)", page)
    assert [verifier(*shlex.split(c), cwd=tmp_path).returncode for c in commands] == [0, 0]


def test_a_row_of_the_index_reads_back_as_it_was_written(tmp_path):
    rules = DIE.replace('"Waiting for the top face"', toml(hostile.MARKUP + " -->"))
    write(tmp_path / "a b%20 -->.toml", TRUE, FALSE, rules=rules)
    indexes = []
    for puzzle in (".", "two-of-hearts"):
        verifier("report", puzzle, cwd=tmp_path)
        indexes.append(read(tmp_path / "reports")["index.md"].splitlines())
    (row,) = (line for line in indexes[0] if "1 not as expected**" in line)
    assert row.replace("2 claims", "Earlier run, 2 claims") in indexes[1]


def test_a_claim_with_no_verdict_is_not_left_out(tmp_path):
    file = write(tmp_path / "index.toml", TRUE, {"that": "1 / 0 == 1", "text": "Broken"})
    assert verifier("report", file, "--out", tmp_path / "out").returncode == 2
    made = read(tmp_path / "out")
    assert "| 2 | Broken | **✗ ERROR, no verdict** |" in made["index-puzzle.md"]
    assert "1 more with no verdict" in made["index.md"]


def test_a_claim_over_a_parameter_is_charted(tmp_path):
    swept = {"that": TRUE, "for.sides": "[1, 2, 4, 8]"}
    compared = "max([3, 6, 12, 24], key=lambda s: at(expected_cost(), sides=s)) == 24"
    verifier("report", write(tmp_path / "die.toml", swept, compared), "--out", tmp_path)
    bars = re.findall(r"\| (\d+) \| (\d+) \| (█+) \|", (tmp_path / "die.md").read_text("utf-8"))
    assert [(int(x), int(y)) for x, y, _ in bars] == [(n, n) for n in (1, 2, 4, 8, 3, 6, 12, 24)]
    assert [len(bar) / len(bars[0][2]) for *_, bar in bars] == [1, 2, 4, 8] * 2
