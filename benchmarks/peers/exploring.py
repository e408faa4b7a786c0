"""exploring.py {pits N | keys N}: whether the walker is sure to get through, by depth-first search
over lists of worlds."""

import sys
from functools import cache
from itertools import product

n = int(sys.argv[2])


def solvable(start, worlds, moves, is_goal):
    @cache
    def wins(first):
        seen, stack = {first}, [first]
        while stack:
            known, possible = stack.pop()
            if is_goal(known):
                return True
            for outcomes in moves(known, possible):
                if len(outcomes) > 1:
                    if all(map(wins, outcomes)):
                        return True
                elif outcomes[0] not in seen:
                    seen.add(outcomes[0])
                    stack.append(outcomes[0])
        return False

    return wins((start, tuple(worlds)))


def by_sight(known, worlds, sight):
    groups = {}
    for world in worlds:
        groups.setdefault(sight(world), []).append(world)
    return [(known, tuple(group)) for group in groups.values()]


def pits():
    def pit(below, x, y):
        return abs(x - y) == 1 and min(x, y) > 0 and below[min(x, y) - 1] == (x > y)

    @cache
    def around(x, y):
        near = (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)
        return [cell for cell in near if min(cell) >= 0 and max(cell) < n]

    def moves(at, worlds):
        for to in around(*at):
            if not any(pit(w, *to) for w in worlds):
                yield by_sight(to, worlds, lambda w, to=to: any(pit(w, *c) for c in around(*to)))

    return solvable((0, 0), product([0, 1], repeat=n - 2), moves, (n - 1, n - 1).__eq__)


def keys():
    def moves(known, worlds):
        at, held = known
        for key in set(range(n)) - held:
            found = by_sight(known, worlds, lambda box, key=key: box[key] == at)
            if len(found) > 1:
                yield found
            elif worlds[0][key] == at:
                yield [((at, held | {key}), worlds)]
        if at > 0:
            yield [((at - 1, held), worlds)]
        if at in held:
            yield [((at + 1, held), worlds)]

    worlds = product(*(range(k + 1) for k in range(n)))
    return solvable((0, frozenset()), worlds, moves, lambda known: known[0] == n)


print(globals()[sys.argv[1]]())
