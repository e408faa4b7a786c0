"""Large puzzles, within the default limits."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from benchmarks import measure

HEADERS = ["`verifier ...`", "Result", "Trust", "s", "MB", "Solving s", "Checking s"]
_FEWEST = "'fewest_moves()'"
_CONSTRAINTS = "cyclic-number english-pegs golomb langford one-flip-names-a-square ramsey schur"
COMMANDS = [
    "prove",
    *(f"ask switches {_FEWEST} -p n={n}" for n in (12, 16)),
    f"ask cerny {_FEWEST} -p n=100",
    *(f"ask sorting-network {_FEWEST} -p n={n}" for n in (6, 7)),
    *(f"ask mastermind {_FEWEST} -p pegs=4 -p colours={n}" for n in (4, 6)),
    *(f"prove strategies/{name}.toml" for name in ("gossip", "ring-of-rooms")),
    f"ask eight-puzzle {_FEWEST}",
    *(f"ask odd-coin {_FEWEST} -p n={n}" for n in (13, 39)),
    *(f"ask coprime 'winner()' -p n={n}" for n in (700, 1400, 2000)),
    "ask kayles 'nimber()' -p n=200",
    "ask hex 'winner()' -p n=4",
    "ask nim 'winner()' -p largest=100",
    "ask domineering 'winner()' -p rows=6 -p columns=6",
    "prove poker-hands bridge-hands neighbours birthday derangements dice send-more-money",
    "prove sum-and-product",
    *(f"prove puzzles/{name}.toml" for name in _CONSTRAINTS.split()),
    "prove classics",
    "ask puzzles/golomb.toml 'minimum(mark[-1])' -p n=11",
    "prove puzzles/domineering-7.toml",
    "ask puzzles/domineering-7.toml 'winner()' -p rows=8 -p columns=8",
    "ask puzzles/connect-four-5x5.toml 'winner()' -p columns=6",
    "prove birthday-threshold many-dice",
    "prove puzzles/ten-thousand-dice.toml",
    "prove puzzles/boxes.toml",
    "prove prisoners-and-a-lamp chase",
    *(f"prove puzzles/{name}.toml" for name in ("coupons-in-packets", "liars-dice", "nonogram")),
    "ask gamblers-ruin 'P(purse == target) == success' -p target=1000 -p chips=500",
]


def rows() -> Iterator[list[object]]:
    for command in COMMANDS:
        run = measure.verifier(*shlex.split(command))
        results = run.json.get("claims") or run.json["answers"]
        trust = " and ".join(sorted({result["trust"] or "" for result in results}, reverse=True))
        if "claims" in run.json:
            expected = sum(claim["verdict"] == claim["expected"] for claim in results)
            shown = f"{expected} of {len(results)} as expected"
        elif (shown := results[0]["value"]) is None:
            shown = "UNKNOWN" + (
                ": {} to {}".format(*bounds) if (bounds := results[0]["bounds"]) else ""
            )
        parts = measure.solving_and_checking(results) if trust else []
        yield [f"`{command}`", shown, trust, run.seconds, round(run.megabytes), *parts]
