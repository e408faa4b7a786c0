"""Forged evidence must be rejected, or else show something true. It must never crash the check."""

import copy
import random
import traceback
from contextlib import suppress

from tests.soundness import harness, naive, puzzles, rewrites
from tests.soundness.harness import Find
from verifier.kernel.evidence import Rejected
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.values import Between

_JUNK = [
    None, True, False, 0, -1, 1, 2, 10**6, 2**70, "", "wins", "x", [], [[]], {}, {"inf": 1},
    {"inf": -1}, {"set": []}, {"ratio": ["1", "2"]}, {"ratio": ["1", "0"]}, {"move": ["go"]},
]  # fmt: skip
_NUMBERS = [0, 1, -1, {"ratio": ["1", "2"]}, {"inf": 1}, {"inf": -1}]


def _spots(data):
    """Each (container, key), by depth, so that a long table does not hide the keys beside it."""
    levels, level = [], [data]
    while level := [(c, k) for c in level for k in (c if type(c) is dict else range(len(c)))]:
        levels.append(level)
        level = [c[k] for c, k in level if type(c[k]) in (list, dict)]
    return levels


def forged(rng, data):
    """With one part dropped, altered, swapped, doubled or cut short, or many altered alike."""
    box = [copy.deepcopy(data)]
    levels = _spots(box)
    level = rng.choice(levels[1:] or levels)
    (holder, key), (other, other_key) = rng.choice(level), rng.choice(level)
    part = holder[key]
    match rng.choice(["drop", "swap", "copy", "junk", "spread", "alter", "alter", "alter"]), part:
        case "spread", _:  # so that a false bound may back itself up round a loop
            new = rng.choice([other[other_key], *_NUMBERS])
            for container, place in level:
                if place == key and (container[place] == part or holder is other):
                    container[place] = copy.deepcopy(new)
        case "drop", _ if holder is not box:
            del holder[key]
        case "swap", _:
            holder[key], other[other_key] = other[other_key], part
        case "copy", _:
            holder[key] = copy.deepcopy(other[other_key])
        case "alter", bool():
            holder[key] = not part
        case "alter", int():
            holder[key] = rng.choice([part + 1, part - 1, -part, 0, part ^ 1 << rng.randrange(8)])
        case "alter", str():
            holder[key] = garbled(rng, part)
        case "alter", [_, *_]:
            cut = rng.randrange(len(part))
            holder[key] = rng.choice([part[:cut], part[cut:], part[::-1], [*part, part[cut]]])
        case _:
            holder[key] = copy.deepcopy(rng.choice(_JUNK))
    return box[0]


def garbled(rng, text):
    """For LRAT and other text: a line or a word is dropped or replaced, or the end is lost."""
    separator = rng.choice(["\n", " ", " "])
    words = text.split(separator)
    at = rng.randrange(len(words))
    new = rng.choice([[], [rng.choice(words)], ["-" + words[at]], ["0"], ["1"], ["d"]])
    return separator.join(words[:at] + new + (words[at + 1 :] if rng.random() < 0.9 else []))


def trial(name, seed, tally):
    rng, aim = random.Random(seed), puzzles.AIMS[name]
    tables, questions = puzzles.puzzle(name, seed)
    question, thresholds = rng.choice(questions), harness.draw_thresholds(rng, aim)
    honest = []
    with suppress(PuzzleError), harness.patched(thresholds):
        asked = harness.pose(tables, question)
        for engine in harness.offered(asked, aim.engine):
            with suppress(Exception, harness.Hang), harness.deadline(1):
                # an engine's faults are for `agreement` to find
                honest += harness.solve(engine, asked, aim.to_beat)
    if not honest:
        return
    altered = [forged(rng, rng.choice(honest)) for _ in range(8)]
    altered += [forged(rng, evidence) for evidence in altered[:4]]
    targets = [(tables, question, [evidence for evidence in altered if evidence not in honest])]
    for _ in range(3):
        attached = [*rng.sample(honest, min(3, len(honest))), forged(rng, rng.choice(honest))]
        targets.append((*rewrites.near_miss(rng, tables, question, questions), attached))
    with harness.patched(thresholds):
        for target, asking, forgeries in targets:
            for problem, detail in _problems(target, asking, forgeries, tally):
                yield Find(problem, target, asking, detail, thresholds)


# True of every chance, even where a rule names an illegal move that the evidence never meets.
_SAYS_NOTHING = "win_chance", Between(0, 1)


def _problems(tables, question, forgeries, tally):
    try:
        asked, truth = harness.pose(tables, question), naive.Truth(tables, *question)
    except (PuzzleError, naive.Unspecified, naive.NoAnswer):
        return
    for evidence in forgeries:
        tally["forgeries"] += 1
        try:
            with harness.deadline():
                wrong = harness.contradiction(asked, evidence, truth)
                if wrong and (asked.name, wrong.value) != _SAYS_NOTHING:
                    yield "forgery accepted", f"{wrong}; naive: {truth.answers}; {evidence}"
                else:
                    tally["forgeries that still showed something true"] += 1
        except (Rejected, PuzzleError, OverLimit):
            tally["forgeries rejected"] += 1
        except (Exception, harness.Hang) as crash:
            yield f"check crashed ({type(crash).__name__})", f"{traceback.format_exc(-3)}{evidence}"
