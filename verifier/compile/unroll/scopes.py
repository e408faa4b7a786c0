"""A scope is the evaluator's, with symbolic values in it."""

from __future__ import annotations

from verifier.compile.symbolic import is_plain
from verifier.language.setting import Scope
from verifier.language.tree import STATE, Node


def involves_variables(node: Node, scope: Scope) -> bool:
    for name in node.free:
        if not is_plain(scope[name]):
            return True
    return bool(node.reads) and not all(is_plain(scope[STATE + name]) for name in node.reads)
