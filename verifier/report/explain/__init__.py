"""Turns checked evidence into blocks that a person can read. Nothing here affects a verdict.

Each family of evidence has a module of its name with

    explain(question, evidence, value, full) -> list[Block]

which is given only evidence that the kernel has accepted. Without `full` it returns, cheaply,
what belongs in a terminal; with it, also the pictures and tables of a report.
"""
