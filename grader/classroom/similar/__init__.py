"""Finds the pairs of students whose work is unusually alike, as a lead for a person. It changes no mark."""
