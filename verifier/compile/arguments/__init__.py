"""An argument as constraint problems, none of which has a solution if it is sound.

    ways          the picks and draws of a move: one by one where they are few, or else as variables
    advice        the moves that a rule names, whose picks may be terms
    transitions   each way in which a move can go, split until it changes few slots
    successors    a term about the state, as one about the state after a transition
    cancelling    a long sum after a move, as the sum before it and what the move changes
    query         one problem, and the way from a solution back to a state and a move
    problems      the problems for the starts, for each player's moves and for a conclusion

Each flaw or obstacle is a solution. The converse fails only in saying that there is *no* legal move
or draw among very many, where a few are tried. So a refutation is a proof, while a solution is a
suspect that the evaluator must confirm.
"""
