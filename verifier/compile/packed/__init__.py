"""Play in NumPy arrays, in which a state is one integer. See docs/engines/packed.md.

layout      a state and a turn as a *key*
rules       what every move does to some keys: `blocks` and `advice` say which are legal, and
            `effects` what comes of them, by way of `choices` and `items`
dynamics    the same for one state at a time
listing     all that play can reach, as `arcs`, by way of `numbering` and `boxes`
space       one listing for the engine, the kernel and the explanation
graph       a listing with a question's gains, ends and players
answers     each question in terms of the values of such graphs
"""
