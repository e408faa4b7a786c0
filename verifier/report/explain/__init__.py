"""Turns checked evidence into blocks that a person can read. Nothing here affects a verdict.

Each family of evidence has a module of its name with

    explain(question, evidence, value, full) -> list[Block]

which is given only evidence that the kernel has accepted. Without `full` it returns, cheaply,
what belongs in a terminal; with it, also the pictures and tables of a report.

Where evidence holds a way to play, `policy` gives one view of it and the walks through it, and
`telling` puts a line or a tree from any of them into words.
"""
