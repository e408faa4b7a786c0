"""Seeded random questions on small decks, and their answers by plain Python."""

import itertools
import math
import random
from collections import Counter
from fractions import Fraction

from verifier.language.errors import PuzzleError
from verifier.model import tallies

CARDS = [(rank, suit) for rank in (1, 2, 3) for suit in "xy"]

# A domain as the file writes it, and as a list. Every item is a pair of rank and suit.
DOMAINS = {
    f"permutations({CARDS[:5]})": list(itertools.permutations(CARDS[:5])),
    f"permutations({CARDS}, size=4)": list(itertools.permutations(CARDS, 4)),
    f"permutations({CARDS[:2] * 2 + CARDS[4:5]}, size=4)": list(
        itertools.permutations(CARDS[:2] * 2 + CARDS[4:5], 4)
    ),
    f"array(4, {CARDS[1:5]})": list(itertools.product(CARDS[1:5], repeat=4)),
    f"array(4, {[*CARDS[::2], CARDS[0]]})": list(
        itertools.product([*CARDS[::2], CARDS[0]], repeat=4)
    ),
    f"subsets({CARDS}, size=4)": list(map(frozenset, itertools.combinations(CARDS, 4))),
    f"subsets({CARDS})": [frozenset(c) for k in range(7) for c in itertools.combinations(CARDS, k)],
}
DIE = [0, 1, 1]

# H is some of the cards, L a list of them, K a small number, and C a test of the card c.
_FORMS = {
    "N": """sum(C for c in H); sum(r for r, s in H); len({r for r, s in H}); max(r for r, s in H);
        len({s for r, s in H}); min(i for i, c in enumerate(L) if C); L[K][0]; die; N + N; N - N;
        N * N; N % 2; N / 2; max(N, N); N if B else N; sorted(r for r, s in H)[K - 1];
        sum(a[0] == b[0] for a, b in combinations(H, 2)); prod(r for r, s in H);
        sum(a[1] != b[1] for a, b in zip(L, L[1:])); max(sum(a[0] == b[0] for a in H) for b in H);
        sum(r == i for i, (r, s) in enumerate(L, 1)); sum(sum(a[0] < b[0] for a in H) for b in H);
        sum(a[0] * b[0] for a, b in combinations(H, 2)); 6 // N; (N - K) ** 2;
        sum(a[0] < b[0] for a, b in zip(L, L[1:])); sum(r * 99 for r, s in H) % 4""",
    "B": """N == K; N <= K; N > N; N > K + 2; not B; B and B; B or B; any(C for c in H);
        all(C for c in H); (1, 'x') in H; all(a[0] != b[0] for a, b in combinations(H, 2));
        all(c[1] == L[0][1] for c in H); L[0][0] == L[1][0]; L[0] < L[2];
        L[2][0] > max(r for r, s in L[:2]);
        len(set(L[:3])) == 3; len({r for r, s in L[1:3]}) != 2; L[1] != L[2];
        L[min([i for i, c in enumerate(L[:2]) if C], default=2) + 1][1] == 'x'""",
    "C": "c[0] == K; c[1] == 'x'; c[0] > 1; c == (1, 'y'); c[0] > die",
    "K": "1; 2; 3",
}


def _grow(rng, sort, forms, depth):
    options = [form.strip() for form in forms[sort].split(";")]
    if depth <= 0:
        options = [
            form for form in options if "B" not in form and not (sort == "N" and "N" in form)
        ]
    same = {hole: _grow(rng, hole, forms, 0) for hole in "HL" if sort in "NB"}
    return "".join(
        same.get(x) or (f"({_grow(rng, x, forms, depth - 1)})" if x in forms else x)
        for x in rng.choice(options)
    )


def random_question(seed):
    """The text of a puzzle, a question about it, and its answer, or None if it has none."""
    rng = random.Random(seed)
    domain = rng.choice(list(DOMAINS))
    forms = _FORMS | {"H": "cards; cards; cards[:3]; cards[2:]; cards[:2]", "L": "cards"}
    if domain.startswith("subsets"):
        forms |= {"H": "cards; cards; sorted(cards)[1:]", "L": "sorted(cards)"}
    name = rng.choice(
        ["P", "P", "E", "E", "count", "possible", "minimum", "maximum", "distribution"]
    )
    main = _grow(
        rng, "B" if name in ("P", "count", "possible") else "N", forms, rng.choice([0, 1, 1])
    )
    start, given = (_grow(rng, "B", forms, 0) if rng.random() < p else "" for p in (0.15, 0.3))
    puzzle = f'kind = "counting"\n[state]\ndie = {DIE}\ncards = "{domain}"\n'
    puzzle += f'[rules]\ngiven = "{start}"\n' if start else ""
    question = f"{name}({main}, given={given})" if given else f"{name}({main})"
    return puzzle, question, _answer(name, DOMAINS[domain], start, given, main)


def _answer(name, hands, start, given, main):
    names = {"combinations": itertools.combinations, "prod": math.prod, "half": Fraction(1, 2)}
    start, given, main = (
        eval(f"lambda die, cards: {source or True}".replace("/ 2", "* half"), names)
        for source in (start, given, main)
    )
    states = [(d, sorted(h) if isinstance(h, frozenset) else h) for d in DIE for h in hands]
    try:
        values = [main(*state) for state in states if start(*state) and given(*state)]
    except (ArithmeticError, LookupError, ValueError):
        return None
    if not values:
        return None
    return {
        "P": lambda: Fraction(sum(values), len(values)),
        "E": lambda: Fraction(sum(values), len(values)),
        "count": lambda: sum(values),
        "possible": lambda: any(values),
        "minimum": lambda: min(values),
        "maximum": lambda: max(values),
        "distribution": lambda: {v: Fraction(n, len(values)) for v, n in Counter(values).items()},
    }[name]()


def value_or_failure(asked, state):
    try:
        return tallies.value_at(asked, state)
    except PuzzleError:
        return tallies.Valueless.FAILS
