"""Engines find answers and the evidence for them. Nothing here is trusted.

Each family of evidence has a package of its name with `engines(question) -> list[Engine]`, in the
order of their trials. `race` is the scheduler, and `costs` has the prices of work.
"""
