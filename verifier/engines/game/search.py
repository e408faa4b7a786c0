"""Search that stops at the first move that is good enough, and learns which moves to try first."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterator

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.game.scores import ANY_WIN, DRAW, WIN, Scores, earlier, rebuttal
from verifier.engines.graphs import Loop, Visit, finish
from verifier.language.values import INF
from verifier.model.arena import OUTCOME, Alternative, Arena, Choice, Position


class DepthFirst(Scores):
    """`rank` orders the positions that a mover can reach, the most promising first."""

    def __init__(
        self, arena: Arena, effort: Effort, rank: Callable[[Position], int] | None = None
    ) -> None:
        super().__init__(arena, effort)
        self._rank, self._may_be_small = rank, True
        self._path: set[Position] = set()
        self._history: list[dict[Choice, int]] = [defaultdict(int), defaultdict(int)]

    def settle(self, position: Position, target: int) -> None:
        if (
            target not in (ANY_WIN, DRAW)
            and WIN - abs(target) > tuning.NEAR_HORIZON
            and self._may_be_small
        ):
            # With a far horizon, a position would be searched anew at each depth it is met.
            self._may_be_small = False
            if self.solve_backwards(position, most=tuning.SMALL_GAME):
                return
        try:
            finish(self._visit(position, target, 0))
        except Loop:
            self._path.clear()
            self.solve_backwards(position)

    def _visit(self, position: Position, target: int, side: int) -> Visit:
        lower, upper, wanted = self.lower, self.upper, rebuttal(target)
        options = []
        for option in self.arena.each_option(position):
            options.append(option)
            if upper.get(option[1], WIN) < wanted:
                self.effort.spend(self.prices.of(len(options)))
                return self.succeed(position, *option)
        self.effort.spend(self.prices.of(len(options)))
        if not options:
            return self.get_stuck(position)
        if position in self._path and WIN - abs(target) > tuning.NEAR_HORIZON:
            raise Loop(position)
        self._path.add(position)
        history, work = self._history[side], self.effort.spent
        hopeful = [option for option in options if lower.get(option[1], -WIN) < wanted]
        for choice, child in self._ordered(hopeful, side):
            if not self.is_settled(child, wanted):
                yield self._visit(child, wanted, 1 - side)
            if upper.get(child, WIN) < wanted:
                self.succeed(position, choice, child)
                history[choice] += self.effort.spent - work
                break
        else:
            self.fail(position, options)
        self._path.discard(position)
        return None

    def _ordered(self, options: list[Alternative], side: int) -> Iterator[Alternative]:
        """Each is asked for once the one before it has failed."""
        # Amounts are usually listed upwards, and the greatest ends play soonest.
        children = dict(reversed(options))
        order = sorted(children, key=self._history[side].__getitem__, reverse=True)
        if self._rank:
            ranks = dict(zip(children, map(self._rank, children.values())))
            order.sort(key=ranks.__getitem__)
        untried, threat = dict.fromkeys(order), None
        while untried:
            # The reply that beat the last move is often the move to make oneself.
            choice = threat if threat in untried else next(iter(untried))
            del untried[choice]
            yield choice, children[choice]
            threat = self.best.get(children[choice])

    def solve_backwards(self, root: Position, most: float = INF) -> bool:
        """Exact scores for all that the root leads to, unless it has more than `most` moves."""
        graph, parents = {root: self.options(root)}, defaultdict(list)
        found = [root]
        for position in found:
            if (most := most - len(graph[position])) < 0:
                return False
            for choice, child in graph[position]:
                parents[child].append((position, choice))
                if child not in graph and child not in OUTCOME:
                    graph[child] = self.options(child)
                    found.append(child)
        score = {end: self.lower[end] for end in [*OUTCOME, *(p for p in found if not graph[p])]}
        untried = {position: len(options) for position, options in graph.items()}
        queue = deque(end for end in score if score[end] != DRAW)
        while queue:
            child = queue.popleft()
            for position, choice in parents[child]:
                untried[position] -= 1
                if position not in score and (score[child] < 0 or not untried[position]):
                    score[position], self.best[position] = earlier(score[child]), choice
                    queue.append(position)
        for position, options in graph.items():
            if position not in score:
                self.best[position] = next(c for c, child in options if not score.get(child))
            self.lower[position] = self.upper[position] = score.get(position, DRAW)
        return True
