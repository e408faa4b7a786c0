"""Play in NumPy arrays, in which a state is one integer. See docs/engines/packed.md."""
