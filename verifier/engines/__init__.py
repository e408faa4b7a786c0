"""Engines find answers and the evidence for them. Nothing here is trusted.

Each kind of puzzle has a package of its name with `engines(question) -> list[Engine]`, in the
order in which `auto` should try them.
"""
