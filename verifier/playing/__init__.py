"""`verifier play`: a puzzle played by hand. No verdict rests on anything here.

A `Match` knows how play goes and what a player may be told: `GameMatch` for a game or a process,
and `StrategyMatch` for a strategy. Each has an adviser, which asks the engines for best play.
`Dialogue` reads the author's lines. Nothing is listed or solved except under a limit on time.
"""
