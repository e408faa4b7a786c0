"""The compiled forms of a game. The kernel trusts them at the level "compiled".

position     a state with its mover, as one form of the game writes it
choice       a move, or several that have the same effect
option       a choice, with the position that it leads to
ending       what `win`, `lose` or `draw` makes of the player who would move next
normal play  both players have the same moves, and only being stuck loses
part         a group of moves that is played independently of all others
live move    one that is legal now, in a game where a move once illegal stays so

    ground        each move with its picks, as a guard and the slots that it changes
    conditions    reasoning about those guards
    forms         builds each form: `packed`, or `live` with its `pieces`
    endings       `win` and `lose`, as being stuck
    code, board   the moves, and then a form, as routines
    scores        what the mover can force, as one integer
"""
