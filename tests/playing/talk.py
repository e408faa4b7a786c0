"""Plays a puzzle in the test's own process."""

import re

from tests.support import instance
from verifier.playing.dialogue import Dialogue, Voice
from verifier.playing.game_match import GameMatch
from verifier.playing.strategy_match import StrategyMatch


class Talk:
    """Calling it types a line, and gives the reply on one line."""

    def __init__(self, puzzle, /, own=None, follow=(), seed=0, seconds=60, aim=None, **params):
        found = instance(puzzle, **params)
        kind, rules = found.puzzle.kind, tuple(found.puzzle.strategies[name] for name in follow)
        self.match = (StrategyMatch if kind == "strategy" else GameMatch)(
            found, rules, seconds, aim
        )
        self.lines, self.warnings, self.errors = [], [], []
        voice = Voice(self.lines.append, self.warnings.append, self.errors.append)
        self.dialogue = Dialogue(self.match, own or [int(kind == "game")], seed, voice)
        self.opening = self.last = self._heard()

    def _heard(self):
        text = " ".join(map(str.strip, self.lines))
        self.lines.clear()
        return text

    def __call__(self, line):
        self.dialogue.hear(line)
        self.last = self._heard()
        return self.last

    @property
    def state(self):
        return self.dialogue.now.position.situation[0]

    def by_hints(self):
        """Takes every hint, and gives the last reply."""
        for _ in range(100):
            if self.dialogue.is_over:
                return self.last
            self(re.match(r"Hint: (.*?\)) \(", self("hint"))[1])
        raise AssertionError("the hints lead nowhere")
