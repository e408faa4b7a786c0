"""Terms on many assignments at once, with NumPy. `terms.evaluate` is the slow twin.

coding   how an array stands for the values of a term
steps    for each op, the step from its arguments' arrays to its own
program  the steps below some roots, prepared once
"""
