"""Goes through the solutions of a problem depth first, with each condition tested as early as it
can be. The order of the variables is fixed, and each has its *depth* in it.

    gathering   flags that exclude each other, as one variable
    resources   "all different" and "at most one", as things that only one term may take
    early       what a condition demands of the variables so far
    masks       conditions as tables of the values that they leave to a later variable
    steps       all those, as a routine for each depth
    stack       the routine that runs the steps, and tallies the solutions
    late        what is left for Python to work out
    search      the whole

Each keeps the solutions exactly, whatever the order.
"""
