"""How often each elementary thing has been done. No count of states depends on these."""

from __future__ import annotations


class Events:
    """Each count starts from the class's zero."""

    # Building residuals
    builds: int = 0
    arguments: int = 0  # of those builds
    recalls: int = 0  # look-ups of a wide residual that may have been rebuilt before
    profiles: int = 0  # that were tabulated
    entries: int = 0  # of those profiles
    other_entries: int = 0  # those among them that may not be integers
    breaks: int = 0  # of steps
    points: int = 0  # at which a function of one integer was tabulated
    labels: int = 0  # read in sorting items into classes
    # Rewriting into cells
    leaf_cells: int = 0  # cells that were tried for the slot of a leaf
    inner_cells: int = 0  # and for a slot of any other residual
    # Relabelling
    surveys: int = 0  # of what a residual does with a deal's items
    uses: int = 0  # that those surveys found
    relabellings: int = 0
    # Sweeping
    nodes: int = 0
    branches: int = 0
    splits: int = 0  # of a zone among classes, or of a class among zones
    columns: int = 0  # that were begun from some pool
    column_fills: int = 0
    merges: int = 0  # of a pool's classes
    classes: int = 0  # that were gone through in making a pool
