"""Follows each page of the manual in an empty folder.

A `toml` block that begins `# NAME.toml` is saved under that name, or added to the file if it begins
`# NAME.toml, continued`. A `csv` block is saved likewise, less that line.
In a `console` block each `$ command` must print the lines below it, where
`...` stands for any text, and must succeed unless the next command looks at `$?`.
"""

import doctest
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.shell import PATIENCE, TRUE, verifier, write
from tests.support import ROOT
from verifier.cli.arguments import parse, parser

PAGES = {"README.md": ROOT / "README.md"} | {
    str(path.relative_to(ROOT / "docs")): path for path in sorted(ROOT.glob("docs/**/*.md"))
}
FENCED = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_session(block):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    status = 0
    for step in re.split(r"(?m)^\$ ", block)[1:]:
        command, _, wanted = step.partition("\n")
        assert status == 0 or "$?" in command
        done = subprocess.run(
            ["bash", "-c", f"(exit {status}); {command}"],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=PATIENCE,
        )
        status = done.returncode
        assert doctest.OutputChecker().check_output(wanted, done.stdout, LOOSELY), done.stdout
    assert status == 0, done.stdout


def blocks(name):
    return FENCED.findall(PAGES[name].read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "name", [name for name in PAGES if {"console", "pycon"} & set(dict(blocks(name)))]
)
def test_the_examples_run_as_shown(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in blocks(name):
        if language == "toml" and (file := re.match(r"# (\S+\.toml)(, continued)?\n", block)):
            with open(file[1], "a" if file[2] else "w", encoding="utf-8") as saved:
                saved.write(block)
        elif language == "csv" and (file := re.match(r"# (\S+\.csv)\n", block)):
            Path(file[1]).write_text(block[file.end() :], encoding="utf-8")
        elif language == "console":
            run_session(block)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(block, names, name, name, 0)
            assert (
                not doctest.DocTestRunner(optionflags=LOOSELY)
                .run(example, clear_globs=False)
                .failed
            )
            names = example.globs


def test_the_commands_that_are_not_run_are_well_formed():
    text = "".join(
        block for name in PAGES for language, block in blocks(name) if language in ("sh", "yaml")
    )
    commands = re.findall(r"(?m)^(?:[\s-]*run: |\S*/)?verifier (.*)", text.replace("\\\n", ""))
    assert commands
    for command in commands:
        assert parse(shlex.split(re.split(r" [>|&]", command)[0], comments=True)).command


def code_words(name):
    prose = FENCED.sub("", PAGES[name].read_text(encoding="utf-8"))
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", prose))))


def test_every_command_and_option_is_listed():
    (commands,) = (action.choices for action in parser()._actions if action.dest == "command")
    usage = "".join(command.format_help() for command in commands.values())
    assert {*commands, *re.findall(r"(?<!\S)--?[a-z][\w-]*", usage)} <= code_words(
        "command-line.md"
    )


def test_every_json_key_is_listed(tmp_path):
    def keys(command):
        document = json.loads(verifier(*command.split(), "--json", cwd=tmp_path).stdout)
        entries = [e for listed in document.values() for e in listed if isinstance(e, dict)]
        return set(document).union(*entries)

    write(tmp_path / "die.toml", TRUE, "1 / 0 == 1")
    commands = "report die.toml --certificates proofs", "ask die.toml 1", "check proofs", "list"
    assert set().union(*map(keys, commands)) <= code_words("command-line.md")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", page.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_to_files_and_headings_that_exist():
    for page in PAGES.values():
        prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text(encoding="utf-8")))
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name} links to {file}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {file}#{anchor}"
