"""Dice by icepool: the mean of the best K of N, or the chance that N total 3N.

Usage: dice_icepool.py {best N K | total N}
"""

import sys

from icepool import d6

n = int(sys.argv[2])
if sys.argv[1] == "best":
    print(d6.highest(n, int(sys.argv[3])).mean())
else:
    print((n @ d6).probability(3 * n))
