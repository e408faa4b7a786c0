"""Seeded, well-typed expressions over the whole language.

A capital is a hole: I an integer, E one at the edge of a machine's integers, N any number, B a
condition, W a string, L a list of integers, S a set of integers, C either, D a table from 0 and 1
to integers, T a pair (integer, string) and R a collection of pairs. `#` is a new loop name, which
`<I>` may use. Forms after `??` often fail, and are drawn only as often as asked.
"""

import re

_HOLE = re.compile(r"(<)?\b([IENBWLSCDTR])\b(?(1)>)")
_LEAVES = {
    "I": ["0", "1", "2", "3"],
    "E": [f"{sign}2 ** {bits}{less}" for bits in (7, 15, 31, 53, 62, 63)
          for sign, less in (("", ""), ("", " - 1"), ("-", ""))],
    "N": ["(1/2)", "0.25", "2"],
    "B": ["True", "False"],
    "W": ["'p'", "'q'"],
    "L": ["[1, 2]", "range(3)", "[2, 0, 2]"],
    "S": ["{1, 2}", "{0}", "set()"],
    "D": ["{0: 1, 1: 0}"],
    "T": ["(1, 'q')"],
    "R": ["[(0, 'p'), (1, 'q')]"],
}  # fmt: skip
_FORMS = {
    "I": """I + I; I + I; I - I; I * I; I // 2; I % 3; I % -2; I // (abs(I) + 1); I ** 2; -(I + 0);
        2 ** (I % 3); I & I; I | I; I >> 1; 1 << I % 3; B + 0; I if B else I; I and I; I or I;
        (L + [0])[0]; ([1] + L)[-1]; T[0]; [3, 0, 1][I % 3]; {0: I, 1: I}[I % 2]; abs(I); len(C);
        len(W); len(R); sum(C); sum(C, I); prod(C) % 7; min(C, default=I); max(C, default=I);
        min(I, I); max(I, I, I); max(C, key=lambda #: <I>, default=0); min(I, I, key=abs);
        gcd(I, I); lcm(I, I); xor(I, I, I); xor(*L); gcd(*C); max(0, *L); comb(I % 5, I % 4);
        factorial(I % 4); isqrt(abs(I)); int(N); round(N); (lambda #: <I>)(I);
        sum(<I> for # in C); sum(<I> for # in C if <B>); sum(<B> for # in C); 1000 * I + I;
        {#: <I> for # in range(2)}[I % 2]; len(subsets(S)); len(permutations(L[:3], size=2));
        floor(N % 5); ceil(I / 2); perm(I % 5, I % 3); divmod(I, 3)[I % 2]; tally(C)[I + 0];
        len(tally(C)); reduce(lambda j, #: j - <I>, C, I); next((<I> for # in C if <B>), I);
        index([*C, 1], 1); int(str(abs(I))[::-1]); sum(digits(abs(I))); D[I % 2];
        E + I; E * I; (E * I + I) // 3; E * I % 1000; abs(E - I); -(E * B);
        sum(D[#] * <I> for # in D); len(str(I * 7)); digits(abs(I) * 9, 4)[0];
        sum(values(D)); max(values(tally(C)), default=0); numerator(N); denominator(N)
        ?? D[I + 0]; int(str(I)[1:]); index(C, I); next(<I> for # in C if <B>);
        reduce(max, C); divmod(I, I)[0]; len({I + 0: I, 1: I}); {0: I, 0: I}[0];
        I // I; I % I; L[I + 0]; L[-2]; L[0]; min(C); max(*L); {0: 5, 1: 7}[I + 0]; isqrt(I);
        factorial(min(I, 4)); 1 << min(I, 4); comb(I, I % 3); int(inf - inf); int(I * inf);
        int(4 ** (I % 2 / 2)); len(subsets(L[:3])); I ^ I""",
    "N": """I; I; I; I / 2; I / (abs(I) + 1); N + N; N - N; N * N; -N; abs(N); N if B else N;
        min(N, N); min(N, inf); max(N, -inf); round(N, 1); round(I / 4, 1); N // 1;
        N % 2; mean(L + [0]); N ** 2;
        2 ** (I % 3 - 1); I / E; sum(<N> for # in C) ?? N / N; mean(C); N ** -1""",
    "B": """I == I; I == I; I != I; I < I; I <= I; I > I; I >= I; N < N; N == N; I < I <= I; not B;
        not I + 0; len(C) > 1; B and B; B or B; B and B and B; B if B else B; I in C; I not in C;
        T in R; W in W; W == W; W < W; L == L; L != L; L < L; S == S; S <= S; S < S; S >= S; S > S;
        T == T; T < T; any(C); all(C); any(<B> for # in C); all(<B> for # in C); B == B; B != B;
        any(<I> for # in C if <B>); all(<B> for # in C for _ in C); all([<B> for # in C]);
        any(w == W for _, w in R); L in [L, L]; S in {S, S}; L in array(2, range(3)); I % 2 == 0;
        S in subsets(range(3), size=1); L in permutations([0, 1, 1], size=2); I < inf;
        is_prime(I % 10 ** 6); str(I) in str(I); tally(C) == tally(C); tally(C) == {0: I, 1: I};
        tally(C) == D;
        {0: I, 1: I} in tables([0, 1], bool); D == D; I in D; D in tables([1, 0], range(3))""",
    "W": "W + W; W if B else W; T[1]; W[:1]; max(W, W); ['p', 'q'][I % 2] ?? W[I + 0]",
    "L": """L + L; L * 2; L * (I % 3); [I, I]; [I]; [*C, I]; L[1:]; L[:2]; L[:-1]; L[-2:]; L[::-1];
        L[::2]; L[I % 3:]; L[:I % 3]; L if B else L; L or L; list(C); tuple(C); sorted(C);
        sorted(C, reverse=B); sorted(C, key=lambda #: <I>); reversed(L); put([0, 0] + L, I % 2, I);
        range(I % 4); range(I % 3, I % 5); range(I % 4, 0, -1); [<I> for # in C];
        [<I> for # in C if <B>]; [i * j for i, j in zip(C, C)]; [i + j for i, j in enumerate(C, I)];
        [i - j for i, j in combinations(C, 2)][:4]; [i - j for i, j in product(C, C)][:4];
        [i for i, _ in R]; sum([L, L], []); max(L, L); [len(i) for i in subsets(S, size=2)][:3];
        accumulate(C); accumulate(C, max, initial=I); [j - i for i, j in pairwise(C)];
        digits(I % 50, 3); divisors(I % 12 + 1); list(tally(C)); keys(tally(C)); values(tally(C));
        values(D)
        ?? digits(I); divisors(I % 9); L[I + 0:]; put(L, I + 0, I); [i for i, _ in [L]];
        range(0, 3, I)""",
    "S": """S | S; S & S; S - S; S ^ S; set(C); {I, I}; {<I> for # in C if <B>}; S if B else S;
        max(S, S); min({S, S}); sorted([S, S])[0]""",
    "D": "{0: I, 1: I}; {1: I, 0: I}; {#: <I> for # in range(2)}; D if B else D; [D, D][I % 2]",
    "T": "(I, W); T if B else T; max(T, T) ?? max(R); min(R, key=lambda i: i[1])",
    "R": "[T, T]; {T, T}; set(R); sorted(R); [i for i in R if i[0] < I]; zip(L, [W, W])",
}


def expression(rng, sort, names, depth=2, risk=0.0):
    """`names` maps a sort to the expressions of that sort which the leaves should prefer."""
    sort = rng.choice("LS") if sort == "C" else sort
    if sort == "E" or depth == 0 or rng.random() < 0.1:
        if sort in "NB" and not names.get(sort) and names.get("I"):
            return rng.choice(names["I"]) + ("" if sort == "N" else f" == {rng.randrange(3)}")
        return rng.choice(names[sort] if names.get(sort) and rng.random() < 0.8 else _LEAVES[sort])
    loop = f"k{depth}"

    def fill(hole):
        inner = names | {"I": [loop, loop, *names.get("I", [])]} if hole[1] else names
        return f"({expression(rng, hole[2], inner, depth - 1, risk)})"

    safe, _, risky = _FORMS[sort].partition("??")
    form = rng.choice((risky if rng.random() < risk and risky else safe).split(";")).strip()
    return _HOLE.sub(fill, form.replace("#", loop))


def ill_typed(rng, names, strangers):
    """Any one form, with some of its holes filled by strangers, whatever their sorts."""

    def fill(hole):
        fitting = expression(rng, hole[2], names, depth=0)
        return f"({rng.choice(strangers) if rng.random() < 0.5 else fitting})"

    forms = ";".join(_FORMS.values()).replace("??", ";").split(";")
    return _HOLE.sub(fill, rng.choice(forms).strip().replace("#", "k"))
