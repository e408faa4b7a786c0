"""What a check asks for and does not believe, since it is quicker to make than to store.

This is the only part of `engines` that the kernel and the compiler may import. It loads no engine
and no solver, and a fault in it can cost an answer but not falsify one.

    rebuilding      tables of values, by way of `attractors` and `offers`; `kernel.packed.bound`
                    checks them like any that an engine stored
    sparse_search   which keys are worth tabulating; `compile.packed.listing` notices any that is
                    missing
"""
