"""Which engines there are for a question."""

from __future__ import annotations

from importlib import import_module

from verifier.engines import tuning
from verifier.engines.engine import Effort, Engine, OutOfEffort, Unchecked
from verifier.kernel import judge
from verifier.kernel.families import families
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import Value


def answer_within(question: Question, effort: Effort) -> Value:
    """A quick look, which is no evidence. Each engine may use half of the effort that is left."""
    for engine in offered_for(question):
        trial = Effort((effort.budget - effort.spent) / 2)
        try:
            return judge.check(question, engine.solve(question, trial).evidence).value
        except (OutOfEffort, Unsupported, Unchecked):
            continue
        finally:
            effort.spend(trial.spent + tuning.QUESTION)
    raise OutOfEffort


def offered_for(question: Question) -> list[Engine]:
    """The engines that `auto` would race, in the order of their trials."""
    modules = (import_module(f"verifier.engines.{family}") for family in families(question))
    engines = [engine for module in modules for engine in module.engines(question)]
    return sorted(engines, key=lambda engine: not engine.goes_first)
