"""Play in NumPy arrays, in which a state is one integer. docs/packed.md describes the pipeline."""
