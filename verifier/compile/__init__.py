"""From expressions to one term graph over finite variables, and from there to solvers."""
