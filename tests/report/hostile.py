"""Text that would be markup if it were not escaped, in every place where a report has text."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

from tests.shell import DIE, toml, with_claims
from verifier.language.puzzle import read_puzzle
from verifier.report import html, index, markdown, site
from verifier.report.blocks import Board, Boards, Branch, Chart, Grid, Rows, Steps, Text, Tree
from verifier.results import Fact, Verdict

MARKUP = (
    '</title><script>document.title = "run"</script><img src=x onerror=y> <!-- ]]> &amp; '
    "![i](x) [a](b) *e* __s__ ~~d~~ `c` ``` $m$ a\\|b | :smile: 骰子 שלום \\"
)


def blocks(text):
    return (
        Text(text),
        Steps(text, [text]),
        Rows(text, [text, text], [[text, text]]),
        Tree(text, [Branch(text, [Branch(text, [Branch(text, [])] * 40)])]),
        Grid(text, [text], [text, "2"], [[True, False]]),
        Boards(text, (Board("<img src=x>", (("<script>",),)), Board("<img>", (), is_gap=True))),
        Chart(text, text, text, [(text, Fraction(-1, 3)), (text, 10**400)]),
        Chart(text, text, text, [(str(n), n) for n in range(1, 21)]),
    )


def found(text=MARKUP):
    """A puzzle and each of its verdicts, with the text everywhere."""
    prose = "".join(f"{key} = {toml(text)}\n" for key in ("title", "statement", "source"))
    rules = prose + DIE.partition("\n")[2] + f"[define]\nword = {toml(repr(text))}\n"
    puzzle = read_puzzle(
        with_claims(*[{"that": "1 == 1", "text": text}] * 2, rules=rules), "a.toml"
    )
    fact = Fact(text, {}, text, "rules", ("search",), {"solver": text}, blocks(text))
    facts = fact, replace(fact, question=text + "|\\|", explanation=())
    shared = {"puzzle": "a", "params": {}, "text": text, "that": text, "expected": "proved"}
    return [
        (puzzle, Verdict(number=1, verdict="refuted", trust="rules", facts=facts, **shared)),
        (puzzle, Verdict(number=2, reason=text, warnings=(text,), facts=facts, **shared)),
    ]


def pages(text=MARKUP):
    """The files of the report on it, by their names."""
    puzzles, verdicts = zip(*found(text))
    answered = [replace(v, published=text, params={"answer": text}) for v in verdicts]
    subject = site.Subject(puzzles[0], answered, resting={1, 2})
    listed = {"a": index.entry(subject)}
    run = index.Run(listed, Counter(proved=1), [text], text, [text], [text] * 6)
    made = {"a": site.page(subject)._replace(record=listed), "index": index.page(run, listed)}
    return {n + r.ENDING: r.render(page) for n, page in made.items() for r in (markdown, html)}
