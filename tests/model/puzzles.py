"""Small puzzles whose answers can be worked out by hand."""

# Take one or two from a pile; the last to take wins.
PILE = """
kind = "game"
params.n = 7
state.pile = "range(10)"
start.pile = "n"
[moves.take]
pick.k = [1, 2]
when = "k <= pile"
next.pile = "pile - k"
gain = "k"
[strategies]
thirds = {player = 1, play = "take(pile % 3)"}
either = {player = 1, play = "{take(k) for k in (1, 2) if k <= pile}"}
ones = {player = 2, play = "take(1)"}
twos = {player = 1, play = "take(2)"}
three = {player = 1, play = "take(3)"}
nothing = {player = 1, play = "set()"}
answer = {player = 2, play = "take(3 - last[0])"}
coin = {player = 1, play = "weighted({take(1): 1, take(2): 1})"}
"""

# Toss until heads.
COIN = """
kind = "process"
params = {p = 0.5, tosses = 3}
state = {heads = "bool", n = "range(tosses + 1)"}
start = {heads = false, n = 0}
rules.stop = "heads or n == tosses"
[moves.toss]
random.up = "weighted({True: p, False: 1 - p})"
next = {heads = "up", n = "n + 1"}
"""

# A tiger is behind one of two doors. Listening is right three times in four, and costs 1.
TIGER = """
kind = "process"
state = {tiger = "range(2)", opened = "range(-1, 2)"}
start.opened = -1
rules.stop = "opened >= 0"
[moves.listen]
random.wrong = "weighted({0: 3, 1: 1})"
observe = "xor(tiger, wrong)"
[moves.open]
pick.door = "range(2)"
next.opened = "door"
[strategies]
thrice.play = "listen() if len(history) < 3 else open(sum(observed) < 2)"
any_door.play = "{open(0), open(1)}"
"""

# Rock, paper and scissors, in which a win by rock counts `stakes` times.
HANDS = """
kind = "game"
params.stakes = 1
state = {first = "range(-1, 3)", over = "bool"}
start = {first = -1, over = false}
rules.see = "over"
[moves.show]
when = "not over"
pick.hand = "range(3)"
next = {first = "hand if player == 1 else first", over = "player == 2"}
gain = "0 if player == 1 else [0, 1, -1][(hand - first) % 3] * (stakes if {hand, first} == {0, 2} else 1)"
[strategies]
even = {player = 1, play = "weighted({show(h): 1 for h in range(3)})"}
rock = {player = 2, play = "show(0)"}
loose = {player = 1, play = "{show(0), show(1)}"}
"""  # noqa: E501

# The first to roll a six wins; a five earns another roll.
DUEL = """
kind = "game"
state.face = "range(7)"
start.face = 0
rules.win = "face == 6"
[moves.roll]
random.die = "range(1, 7)"
next.face = "die"
again = "die == 5"
"""
