"""These puzzles are run by `test_puzzles`, since some must not be settled."""

collect_ignore_glob = ["puzzles/*"]
