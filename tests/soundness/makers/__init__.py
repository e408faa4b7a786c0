"""Seeded random puzzles, as TOML tables, each with questions to ask about it.

Wholly random rules seldom have a symmetry or fall into parts. So many puzzles start from a shape
that has such a structure, and random rules are then added, which may or may not spoil it.
"""
