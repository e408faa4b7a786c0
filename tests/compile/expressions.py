"""Seeded random expressions of the whole language, mostly well typed and sometimes failing."""

import random
import re

PUZZLE = """
kind = "counting"

[define]
twice = "lambda z: z + z"
risky = "6 // a"
shifted = "lambda z: z - b"

[state]
a = "range(4)"
b = "[-1, 0, 2]"
flag = "bool"
word = "['x', 'y', 'xy']"
pair = "[(0, 'x'), (1, 'y'), (2, 'x')]"
row = "array(3, range(3))"
order = "permutations([0, 1, 1, 2], size=3)"
hand = "subsets(range(4))"
cards = "subsets(product([0, 1], ['x', 'y']), size=2)"
"""

# N is a number, B a condition, W a string, L a list of numbers, S a set of numbers, C a list or a
# set, T a pair and R a collection of pairs. `#` is a new loop name, in scope between < and >.
_LEAVES = {
    "N": ["a", "b", "0", "1", "2", "3", "row[0]", "order[1]", "pair[0]", "flag", "row[-1]"],
    "B": ["flag", "True", "False", "a > 1", "1 in hand", "row[1] == 2"],
    "W": ["word", "'x'", "'y'", "pair[1]"],
    "L": ["row", "order", "[1, 2]", "[]", "range(3)", "[a, b]"],
    "S": ["hand", "{1, 2}", "set()", "{a}"],
    "C": ["row", "hand", "order", "range(2)"],
    "T": ["pair", "(1, 'y')", "(a, word)"],
    "R": ["cards", "[pair]"],
}
_FORMS = {
    "N": """N + N; N - N; N * N; N / N; N // N; N % N; N ** (N % 3); -N; N & N; N | N; N >> N;
        1 << (N % 4); 1/2; inf; risky; B; N if B else N; N and N; N or N; L[N]; L[-1]; L[-2]; L[0];
        T[0]; {0: 5, 1: 7, 2: 0}[N]; {1: N, 2: N}[N]; abs(N); len(C); len(W); len(R); sum(C);
        sum(C, N); prod(C); mean(C); min(C); max(C); min(C, default=N); max(C, default=N);
        min(N, N); max(N, N, N); max(C, key=lambda #: <N>); min(C, key=lambda #: <N>, default=N);
        min(C, key=abs); gcd(N, N); lcm(N, N, N); xor(N, N, N); xor(*L); gcd(*C); max(*L);
        comb(N % 5, N % 5); factorial(N % 4); isqrt(N); int(N); round(N); round(N, 1); twice(N);
        shifted(z=N); (lambda #: <N>)(N); sum(<N> for # in C); sum(<N> for # in C if <B>);
        sum(<B> for # in C); 1000 * N + N; 50000 * N + 7 * N + N""",
    "B": """N == N; N != N; N < N; N <= N; N > N; N >= N; N < N <= N; not B; not N; not C; B and B;
        B or B; B and B and B; B or N; B if B else B; N in C; N not in C; T in R; W in W; W == W;
        W < W; L == L; L != L; L < L; S == S; S <= S; S < S; S >= S; S > S; T == T; T < T; R == R;
        L == S; N == W; any(C); all(C); any(<B> for # in C); all(<B> for # in C);
        any(<N> for # in C if <B>); all(<B> for # in C for j in C); all([<B> for # in C]);
        any(s == W for r, s in R); L in [L, L]; S in {S, S}; L in array(2, range(3)); B == B""",
    "W": "W + W; W if B else W; T[1]; W[N]; W[:1]; max(W, W); W * (N % 3); ['x', 'y'][N]",
    "L": """L + L; L * 2; L * (N % 3); [N, N]; [N]; [*C, N]; L[1:]; L[:2]; L[:-1]; L[-2:]; L[::-1];
        L[::2]; L[N:]; L[:N]; L[N:N]; L if B else L; L or L; L and L; list(C); tuple(C);
        sorted(C); sorted(C, reverse=True); sorted(C, reverse=B); sorted(C, key=lambda #: <N>);
        sorted(C, key=lambda #: <N>, reverse=True); reversed(L); put(L, N, N); range(N % 5);
        range(N % 3, N % 5); range(N % 4, 0, -1); range(0, N % 6, 2); [<N> for # in C];
        [<N> for # in C if <B>]; [x + y for x in C for y in C]; [x * y for x, y in zip(C, C)];
        [i + x for i, x in enumerate(C)]; [i for i, x in enumerate(C, N) if x];
        [x - y for x, y in combinations(C, 2)]; [x - y for x, y in product(C, C)];
        [r for r, s in R]; [r for r, s in sorted(R)]; sum([L, L], []); twice(L); max(L, L);
        [x for x, y in [L]]; [len(x) for x in subsets(S)]; [x[0] for x in permutations(L[:2])]""",
    "S": "S | S; S & S; S - S; S ^ S; set(C); {N, N}; {<N> for # in C if <B>}; S if B else S",
    "C": "L; S",
    "T": "(N, W); T if B else T; max(R); sorted(R)[0]; min(R, key=lambda t: t[1])",
    "R": "[T, T]; {T, T}; set(R); sorted(R); [t for t in R if t[0] < N]; zip(L, [W, W])",
}


def expression(seed, sort=None, depth=3):
    rng = random.Random(seed)
    return _grow(rng, sort or rng.choice("NNNBBBLLSWTR"), depth, [])


def _grow(rng, sort, depth, names):
    if rng.random() < 0.01:
        sort = rng.choice("NBWLSTR")
    if depth == 0 or rng.random() < 0.1:
        local = names and sort == "N" and rng.random() < 0.6
        return rng.choice(names if local else _LEAVES[sort])
    name = f"v{len(names)}"

    def fill(hole):
        inner = [*names, name] if hole[1] else names
        return f"({_grow(rng, hole[2], depth - 1, inner)})"

    form = rng.choice(_FORMS[sort].split(";")).strip().replace("#", name)
    return re.sub(r"(<)?\b([NBWLSCTR])\b(?(1)>)", fill, form)
