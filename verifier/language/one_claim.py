"""The text of a puzzle with just one of its claims, or with none, as a certificate holds it."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache

from verifier.language.comments import closed_up, without_comments
from verifier.language.document import TOKEN, tidied

_STATEMENT_OF_CLAIMS = r"""\s*\[*\s*(claims(?![\w-])|'claims'|"[^"\n]*")"""


def with_one_claim(text: str, number: int | None) -> str:
    """The text is that of a sound puzzle. Its claims are numbered from 1."""
    rules, claims = _split(text)
    if number is None:
        return rules
    claim = claims[number - 1]
    return f"claims = [{claim}]\n{rules}" if claim.startswith("{") else f"{rules}\n{claim}"


@lru_cache(maxsize=1)
def _split(text: str) -> tuple[str, list[str]]:
    """Each claim is an inline table, or the statements from its `[[claims]]` on."""
    rules: list[str] = []
    claims: list[str] = []
    table = ""
    for statement in _statements(without_comments(tidied(text))):
        if statement.lstrip().startswith("["):
            table = statement
        if table and _is_of_claims(table):
            if statement.lstrip().startswith("[["):
                claims.append("")
            claims[-1] += statement
        elif not table and _is_of_claims(statement):
            claims += _inline_tables(statement)
        else:
            rules.append(statement)
    return _trimmed("".join(rules)), list(map(_trimmed, claims))


def _trimmed(text: str) -> str:
    return closed_up(text).strip() + "\n"


def _is_of_claims(statement: str) -> bool:
    """Whether its first key is `claims`, however that is spelt."""
    key = re.match(_STATEMENT_OF_CLAIMS, statement)
    return key is not None and (key[1] == "claims" or "claims" in tomllib.loads(f"{key[1]} = 0"))


def _statements(text: str) -> Iterator[str]:
    start = 0
    for token, depth in _nested(text + "\n"):
        if token[0] == "\n" and depth == 0:
            yield text[start : token.start()] + "\n"
            start = token.end()


def _inline_tables(statement: str) -> Iterator[str]:
    start = 0
    for token, depth in _nested(statement):
        if (token[0], depth) == ("{", 2):
            start = token.start()
        elif (token[0], depth) == ("}", 1):
            yield statement[start : token.end()]


def _nested(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each token, with the number of brackets that are open after it."""
    depth = 0
    for token in TOKEN.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
        elif token[0] in ("]", "}"):
            depth -= 1
        yield token, depth
