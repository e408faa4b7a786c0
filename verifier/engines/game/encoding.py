"""The SAT encoding: a variable for "the mover meets this target here", over merged positions.

With a bound, the target is "wins within j moves" or "does not lose within j". It is met exactly
if some move leaves the opponent short of theirs. A model holds the strategy for whichever player
it favours.
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.compile.cnf import FALSE, TRUE, Cnf
from verifier.compile.game.scores import ANY_WIN, DRAW, WIN, earlier, rebuttal
from verifier.engines import sat, tuning
from verifier.engines.engine import Description, Effort
from verifier.engines.game.costs import prices_in
from verifier.engines.game.scores import Scores
from verifier.engines.graphs import Loop, children_first
from verifier.language.errors import Unsupported
from verifier.model.arena import OUTCOME, Alternative, Arena, Choice, Position

Goal = tuple[Position, int]
_GOAL_LIMIT = 300_000


class Encoding(Scores):
    def __init__(self, arena: Arena, effort: Effort) -> None:
        super().__init__(arena, effort)
        self._options: dict[Position, Sequence[Alternative]] = {}
        self._largest, self._prices = Cnf(), prices_in(arena)
        self.lower: dict[Position, int] = {end: WIN * outcome for end, outcome in OUTCOME.items()}
        self.upper = self.lower.copy()
        self._best: dict[Position, Choice] = {}

    def bounds(self, position: Position) -> tuple[int, int]:
        return self.lower.get(position, -WIN), self.upper.get(position, WIN)

    def best(self, position: Position) -> Choice | None:
        return self._best.get(position)

    def describe(self) -> Description:
        return sat.describe(self._largest)

    def settle(self, position: Position, target: int) -> None:
        cnf, literals = self._encode((position, target))
        self._largest = max(self._largest, cnf, key=lambda formula: len(formula.clauses))
        claim = literals[position, target]
        cnf.clauses.append([claim])
        model = sat.decide(cnf, self.effort)
        if isinstance(model, str):
            cnf.clauses[-1] = [-claim]
            with sat.Sat(cnf, self.effort, with_proof=False) as solver:
                model = solver.solve() or frozenset()
        for (at, aim), literal in literals.items():
            if abs(literal) == TRUE:
                continue
            options, wanted = self._relevant(at, aim), rebuttal(aim)
            if literal in model:
                good = (option for option in options if -literals[option[1], wanted] in model)
                self._succeed(at, *min(good, key=lambda option: self.upper.get(option[1], WIN)))
            else:
                self._fail(at, options)

    def _succeed(self, position: Position, choice: Choice, child: Position) -> None:
        score = earlier(self.upper.get(child, WIN))
        if score > self.lower.get(position, -WIN):
            self.lower[position], self._best[position] = score, choice

    def _fail(self, position: Position, options: Sequence[Alternative]) -> None:
        score = earlier(min([self.lower.get(child, -WIN) for _, child in options]))
        self.upper[position] = min(score, self.upper.get(position, WIN))

    def _listed(self, position: Position) -> Sequence[Alternative]:
        options = self.arena.options(position)
        self.effort.spend(self._prices.of(len(options)))
        if not options:
            self.lower[position] = self.upper[position] = WIN * OUTCOME[self.arena.stuck]
        return options

    def _encode(self, root: Goal) -> tuple[Cnf, dict[Goal, int]]:
        cnf = Cnf()
        literals: dict[Goal, int] = {}
        try:
            for goal in children_first([root], self._subgoals):
                if against := [literals[subgoal] for subgoal in self._subgoals(goal)]:
                    met = literals[goal] = cnf.fresh(f"node {len(literals)}: {_worded(goal[1])}")
                    cnf.add(-met, *(-x for x in against))
                    for x in dict.fromkeys(against):
                        cnf.add(met, x)
                else:
                    literals[goal] = TRUE if self.lower.get(goal[0], -WIN) >= goal[1] else FALSE
                self.effort.spend(tuning.GAME_CLAUSE * (2 + len(against)))
                if len(literals) > _GOAL_LIMIT:
                    raise Unsupported(f"the formula would have over {_GOAL_LIMIT:,} variables")
        except Loop:
            raise Unsupported("play can be endless, so it needs a bound: `within=k`") from None
        return cnf, literals

    def _subgoals(self, goal: Goal) -> list[Goal]:
        position, target = goal
        if position in OUTCOME or not -WIN < target <= WIN:
            return []
        if position not in self._options:
            if len(self._options) > _GOAL_LIMIT:
                raise Unsupported(f"the game has over {_GOAL_LIMIT:,} positions")
            self._options[position] = self._listed(position)
        wanted = rebuttal(target)
        return [(child, wanted) for _, child in self._relevant(position, target)]

    def _relevant(self, position: Position, target: int) -> Sequence[Alternative]:
        """A move that ends the game well enough makes the others needless."""
        options, wanted = self._options[position], rebuttal(target)
        return [o for o in options if o[1] in OUTCOME and self.upper[o[1]] < wanted][:1] or options


def _worded(target: int) -> str:
    if target in (ANY_WIN, DRAW):
        return "the mover wins" if target else "the mover does not lose"
    if target > 0:
        return f"the mover wins within {WIN - target} moves"
    return f"the mover does not lose within {WIN + target - 1} moves"
