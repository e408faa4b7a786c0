"""SAT looks for a flaw or an obstacle. The evaluator confirms one, or a proof denies any."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from verifier.compile.arguments.problems import queries, start_query
from verifier.compile.arguments.query import InductionQuery, completed
from verifier.compile.terms import Term, evaluate
from verifier.engines import sat, tuning
from verifier.engines.engine import Description, Effort
from verifier.kernel.proofs.argument import FlawedStart, FlawedState, NoFlaw, NoObstacle
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.solutions import Argument
from verifier.language.values import Move, Value
from verifier.model.arguments.conclusions import Conclusion
from verifier.model.arguments.induction import Obligations
from verifier.model.arguments.probe import Probe, Spot


class Refuting:
    def __init__(self, instance: Instance, effort: Effort) -> None:
        self._instance, self._effort = instance, effort
        self.sizes: Description = {"solver": sat.SOLVER, "variables": 0, "clauses": 0}

    def validity(self, argument: Argument) -> FlawedStart | FlawedState | NoFlaw:
        instance, induction = self._instance, self._instance.derived(Obligations, argument)
        starts = self._decide(start_query(instance, argument))
        if not isinstance(starts, str):
            return FlawedStart(_confirmed(starts, lambda s: induction.flaw_of_start(s.state)).state)
        moves = []
        for query in queries(instance, argument):
            if not isinstance(found := self._decide(query), str):
                return FlawedState(*_confirmed(found, induction.flaw))
            moves.append(found)
        return NoFlaw(self._start(), starts, tuple(moves))

    def clearance(self, argument: Argument, conclusion: Conclusion) -> NoObstacle | None:
        lrats = []
        for query in queries(self._instance, argument, conclusion):
            if not isinstance(found := self._decide(query), str):
                return None
            lrats.append(found)
        return NoObstacle(tuple(lrats))

    def _start(self) -> State:
        for state in self._instance.derived(Probe.of).first_starts(tuning.STARTS_TRIED):
            return state
        with self._effort.unexhibited():
            found = self._decide(start_query(self._instance, None))
        if isinstance(found, str):
            raise self._instance.no_start()
        return found[0].state

    def _decide(self, query: InductionQuery) -> list[Spot] | str:
        """The suspects in some solution, or a refutation."""
        encoder = query.problem.encoded()
        for name, size in sat.describe(encoder.cnf).items():
            self.sizes[name] = size + int(self.sizes[name]) if isinstance(size, int) else size
        self._effort.spend(tuning.ARGUED_CLAUSE * len(encoder.cnf.clauses))
        found = sat.decide(encoder.cnf, self._effort)
        return (
            found
            if isinstance(found, str)
            else [*_spots(query, query.problem.read(encoder, found))]
        )


def _confirmed(suspects: list[Spot], is_flawed: Callable[[Spot], object]) -> Spot:
    for spot in suspects:
        if is_flawed(spot):
            return spot
    raise Unsupported("a move has too many draws to show that it always leaves a choice")


def _spots(query: InductionQuery, solution: Mapping[Term, Value]) -> Iterator[Spot]:
    """One for each suspect that holds in a solution."""
    spot = Spot(query.rules.decode(evaluate(query.rules.slots, solution)), query.player)
    conditions = [suspect.condition for suspect in query.suspects]
    solution = completed(solution, conditions)
    held = evaluate(conditions, solution)
    for _, rule, way, drawn in (s for holds, s in zip(held, query.suspects) if holds):
        if not (rule and way):
            yield spot
            continue
        terms, count = list(map(query.rules.algebra.pack, way.values)), len(rule.picks)
        values = evaluate(terms, completed(solution, terms))
        values += [0] * (count + len(rule.draws) - len(values))
        move, draws = Move(rule.name, tuple(values[:count])), tuple(values[count:])
        yield spot._replace(move=move, draws=draws if drawn else None)
