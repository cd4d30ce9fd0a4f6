"""The generators of worked problems, grouped by chapter."""
