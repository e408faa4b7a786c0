"""What each kind of puzzle means, by the reference evaluator.

Any play
    graph               Max, Min and chance. `answers` has each question in terms of such graphs
    following           a player who does as a rule says
    reach, trail        the states that play can reach, and the way to one
    varieties           which questions suit which puzzles

Processes and games
    dynamics            what a move does
    world               the same with what players remember; `worlds` picks one for a question
    information_sets    what a player who cannot see the state thinks possible
    beliefs             and how likely
    interchange         the world in which alike states are one
    aims                a world as a graph

Games that only alternate
    arena               what each form of one offers; `literal` is the evaluator's form
    arena_graphs        an arena as a graph

Strategy puzzles
    knowledge           the sets of states that the player thinks possible
    decisions           as a graph, under a decision graph
    ruled_strategy      under a rule; in `free_strategy` the player chooses too
    known_state         where the player always knows the state

`tallies` is for counting puzzles, and `arguments` for an author's invariants. What an engine
and the kernel share is `frozen`.
"""
