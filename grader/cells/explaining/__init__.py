"""Explains a failed test cell with the detectors that explain a function, and the instructor's solution as reference.

`dataflow.py` finds the statements that make a name, `excerpts.py` makes a program of them, `probes.py` makes an
ordinary exercise of the solution's, and `causes.py` keeps of the diagnosis what a student may be told.
"""
