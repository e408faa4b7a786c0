"""A bank: many puzzle files, and a sheet of their published answers."""
