"""pig_numpy.py GOAL: the first player's chance at Pig, by value iteration in floats."""

import sys

import numpy as np

goal = int(sys.argv[1])
wins = np.ones((goal + 6, goal, goal))  # by the turn's total, the mover's score and the other's
fresh = np.zeros((goal, goal))  # the same, at the start of a turn
while True:
    passed = 1 - fresh.T
    for turn in reversed(range(goal)):
        going = goal - turn  # a greater score has won
        roll = (passed[:going] + wins[turn + 2 : turn + 7, :going].sum(axis=0)) / 6
        wins[turn, :going] = np.maximum(roll, passed[turn:]) if turn else roll
    if abs(wins[0] - fresh).max() < 1e-9:
        break
    fresh = wins[0].copy()
print(f"{wins[0, 0, 0]:.4f}")
